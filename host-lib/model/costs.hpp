// The LogGP parameters of a machine. They follow from its platform and its routes: nothing is measured.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host-lib/problem.hpp"

namespace weir::host {

// What the network looks like over a distance, counted in the job's hosts.
struct Distance {
  int hosts = 1;

  // If every host sends to the one so far after it: the switches on a route, and the flows on its busiest
  // link.
  double mean_switches = 1, most_switches = 1;
  double mean_load = 1, most_load = 1;

  // Of an aligned block of hosts + 1: the most switches between two, and the links from a tree's root to the
  // farthest.
  double block_switches = 1, tree_depth = 1;

  bool operator==(const Distance&) const = default;
};

// Times are in nanoseconds.
struct Costs {
  double overhead = 0, gap = 0;
  double nic_latency = 0, link_latency = 0, router_latency = 0, shared_latency = 0;
  double copy = 0, reduce = 0;  // a byte
  double flit_time = 0;
  Size flit_bytes = 1, packet_bytes = 1;
  Size eager_bytes = 0;  // a longer message is offered and fetched

  // Of the collective unit.
  double unit_latency = 0, alu_latency = 0;
  Size window_slots = 1;

  int hosts = 1, ranks_a_host = 1;
  std::vector<Distance> distances{{}};  // ascending; a large machine has only some

  // The nearest that is known.
  [[nodiscard]] const Distance& at(int hosts_apart) const;

  // Of a short message from host to host.
  [[nodiscard]] double latency_over(double switches) const {
    return 2 * nic_latency + (switches + 1) * link_latency + switches * router_latency + flit_time;
  }

  // On one link, headers included.
  [[nodiscard]] double wire_time(Size bytes) const;

  // What a host pays to copy, which is nothing for a long contiguous buffer.
  [[nodiscard]] double copy_time(Size bytes) const {
    return bytes <= eager_bytes ? copy * static_cast<double>(bytes) : 0;
  }

  bool operator==(const Costs&) const = default;
};

// As one line of text, for the ranks' environment. Decoding throws std::invalid_argument.
std::string encode(const Costs& costs);
Costs decode_costs(std::string_view text);

}  // namespace weir::host
