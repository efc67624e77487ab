#pragma once

#include <vector>

#include "driver/abi/descriptors.hpp"
#include "driver/manager/network.hpp"

namespace weir::sim {

// A command comes from memory that a program can scribble on. Throws std::invalid_argument if its fields are
// out of range or disagree with each other, so that the NIC and the switches never see such a one.
void check_command(const abi::Command& command, Bytes bytes, Rank self, const manager::Network& network,
                   const hw::Configuration& shape);

// The ranks that the inline bytes of a Join list.
std::vector<Rank> members_of_join(Bytes bytes);

}  // namespace weir::sim
