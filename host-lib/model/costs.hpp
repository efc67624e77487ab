// The LogGP parameters of a machine. They follow from its platform and its routes: nothing is measured.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host-lib/problem.hpp"

namespace weir::host {

// What the routes make of a pattern among the job's hosts. A load is the flows on the busiest link, for each
// one that a host sends.
struct Pattern {
  int skip = 1, size = 2;

  // Every host sends to the size - 1 that follow it, `skip` apart: the most switches on a route, and the
  // load.
  double shift_switches = 1, shift_load = 1;

  // The same within aligned groups of `size` hosts that are `skip` apart, all with all. Then as rings, where
  // the mean number of switches counts.
  double group_switches = 1, group_load = 1;
  double ring_switches = 1, ring_load = 1;

  // The links from the root of the first group's tree to its farthest host.
  double tree_depth = 1;

  bool operator==(const Pattern&) const = default;
};

// Times are in nanoseconds.
struct Costs {
  double overhead = 0, gap = 0;
  double nic_latency = 0, link_latency = 0, router_latency = 0, shared_latency = 0;
  double copy = 0, reduce = 0;  // a byte
  double flit_time = 0;
  Size flit_bytes = 1, packet_bytes = 1;
  Size eager_bytes = 0;  // a longer message is offered and fetched

  // Whether congestion control sets the rates of those, and the share of a link that it leaves unused.
  int paces = 0;
  double headroom = 0;

  // Of the collective unit.
  double unit_latency = 0, alu_latency = 0;
  Size window_slots = 1;

  int hosts = 1, ranks_a_host = 1;
  std::vector<Pattern> patterns{{}};  // a sample, in the order of skip and size

  // The nearest that is known.
  [[nodiscard]] const Pattern& at(int skip, int size) const;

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
