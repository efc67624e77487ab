// What a rank waits for, for the report on a stuck run.
#pragma once

#include <string>

#include "mpich-netmod/netmod/collectives.hpp"

namespace weir::netmod {

// One line, which begins with the call. It leaves out the rank's own number and MPICH's own messages, so that
// ranks in the same situation give the same text.
std::string describe_waiting(const Collectives& collectives);

}  // namespace weir::netmod
