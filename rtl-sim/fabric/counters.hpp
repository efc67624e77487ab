// What a fabric has carried.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "driver/manager/network.hpp"

namespace weir::sim {

// One direction of a link. The queue is of messages that wait for it in its switch, as each packet leaves.
struct LinkFigures {
  manager::Peer from, to;
  std::uint64_t packets = 0, flits = 0;
  std::uint64_t control_flits = 0;  // of those, the congestion scheme's own
  double mean_queue_bytes = 0;
  std::uint64_t peak_queue_bytes = 0;
};

struct TreeFigures {
  struct Edge {
    manager::Peer parent, child;
  };

  std::vector<Rank> members;
  std::vector<Edge> edges;
  std::uint64_t installed = 0;  // times
};

// Of one background flow.
struct Progress {
  std::uint64_t delivered_bytes = 0;
  std::optional<Picoseconds> finish;
};

inline constexpr std::size_t most_kept_trees = 4096;

struct FabricCounters {
  std::uint64_t packets = 0;          // put on any link
  std::uint64_t flits = 0;            // of those
  std::uint64_t control_packets = 0;  // of those, the congestion scheme's own, each of one flit
  std::uint64_t replays = 0;          // of damaged packets
  std::uint64_t switch_cycles = 0;    // in which a switch was looked at, over all switches
  std::uint64_t groups_installed = 0;
  std::uint64_t groups_left = 0;  // still in the switches
  std::uint64_t take_overs = 0;

  // With Observation::links. Equal trees of equal members are listed once, up to most_kept_trees.
  std::vector<LinkFigures> links;
  std::vector<TreeFigures> trees;

  std::vector<Progress> background;  // in the network's order
};

}  // namespace weir::sim
