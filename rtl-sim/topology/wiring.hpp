// What the builders of all topologies share.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "driver/manager/distances.hpp"
#include "driver/manager/network.hpp"
#include "hw/configuration.hpp"

namespace weir::sim {

template <typename... Arguments>
[[noreturn]] void reject(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(message, std::forward<Arguments>(arguments)...));
}

constexpr unsigned divide_up(unsigned dividend, unsigned divisor) {
  return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

// Routes leave one virtual channel unused, for each that they use takes a part of the buffer.
constexpr unsigned data_vcs(const hw::Configuration& shape) { return shape.vcs - 1; }

// "1 switch", "2 switches".
std::string count_of(std::size_t count, const std::string& noun);

// Every switch has a route to every host, so set-up grows with their product.
inline constexpr std::size_t max_switches = 8192;

manager::SwitchId add_switch(manager::Network& network, std::string name, const hw::Configuration& shape);

// Hosts are numbered in the order in which they are added.
void add_host(manager::Network& network, manager::SwitchPort at);

void add_link(manager::Network& network, manager::SwitchPort one, manager::SwitchPort other);

// The channel on which a packet leaves a switch for another, having come from a third on `input` and `vc`.
using TurnRule = std::function<unsigned(manager::SwitchPort input, unsigned vc, manager::Port output)>;

// Sets the network's turns and its count of channels. Packets leave their first and last switch on channel 0.
void set_turns(manager::Network& network, unsigned vcs, const TurnRule& rule);

// The hosts that topology.shape describes, each of its numbers being a factor. Rejects a shape that has fewer
// than `hosts`, or more than the route table holds.
unsigned hosts_of_shape(const std::vector<unsigned>& sides, const hw::Configuration& shape, unsigned hosts);

constexpr manager::SwitchPort port_of(manager::SwitchId id, unsigned port) {
  return {id, static_cast<manager::Port>(port)};
}

}  // namespace weir::sim
