// Which buffers wait for which. Routes cannot deadlock if these dependencies have no cycle.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "driver/manager/network.hpp"
#include "hw/configuration.hpp"

namespace weir::sim {

// A channel is one virtual channel of one switch input.
class ChannelGraph {
 public:
  // Follows the route from every host to every host, in time proportional to the route tables.
  // Throws std::invalid_argument if one does not arrive. The network must outlive the graph.
  explicit ChannelGraph(const manager::Network& network);

  // The switches along a cycle, as "a -> b -> a".
  [[nodiscard]] std::optional<std::string> find_cycle() const;

  // Leaves the dependencies that the same routes would have on one virtual channel.
  void merge_vcs();

 private:
  struct Channel {
    manager::SwitchId id;
    hw::PortMask waits_for = 0;          // outputs that lead to other switches
    std::vector<std::uint8_t> next_vcs;  // by output; empty if all are 0

    [[nodiscard]] unsigned next_vc(manager::Port output) const {
      return next_vcs.empty() ? 0 : next_vcs[output];
    }
  };

  [[nodiscard]] std::size_t index(manager::SwitchId id, manager::Port input, unsigned vc) const {
    return firsts_[id] + input * network_.vcs + vc;
  }

  void add_channels(manager::SwitchId id);
  [[nodiscard]] std::vector<std::size_t> distinct_sources() const;
  void follow(std::size_t source, manager::HostId destination, std::uint64_t first_walk);
  [[nodiscard]] std::size_t successor(std::size_t channel, manager::Port output) const;

  const manager::Network& network_;
  std::vector<std::size_t> firsts_;  // by switch
  std::vector<Channel> channels_;
  std::uint64_t walks_ = 0;
  std::vector<std::uint64_t> left_by_;  // by switch and outgoing virtual channel: the latest walk
};

}  // namespace weir::sim
