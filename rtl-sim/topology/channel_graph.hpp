// Which buffers wait for which. Routes cannot deadlock if these dependencies have no cycle.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "driver/manager/network.hpp"
#include "hw/configuration.hpp"

namespace weir::sim {

// A channel is one virtual channel of one switch input. Each destination's routes cross the whole network, so
// what they read is packed into a few flat arrays that stay in the cache.
class ChannelGraph {
 public:
  // Follows the route from every host to every host, in steps proportional to the route tables.
  // Throws std::invalid_argument if one does not arrive. The network must outlive the graph.
  explicit ChannelGraph(const manager::Network& network);

  // The switches along a cycle, as "a -> b -> a".
  [[nodiscard]] std::optional<std::string> find_cycle() const;

  // Leaves the dependencies that the same routes would have on one virtual channel.
  void merge_vcs();

 private:
  struct Channel {
    manager::SwitchId id;
    std::uint32_t turns = 0;  // where its row begins in next_vcs_
    hw::PortSet waits_for{};  // outputs that lead to other switches
  };

  [[nodiscard]] std::size_t index(manager::SwitchId id, manager::Port input, unsigned vc) const {
    return (first_ports_[id] + input) * network_.vcs + vc;
  }
  [[nodiscard]] const std::string& name(const Channel& channel) const {
    return network_.switches[channel.id].name;
  }

  void add_channels(manager::SwitchId id);
  [[nodiscard]] std::vector<std::size_t> distinct_sources() const;
  void follow(std::size_t source, manager::HostId destination, std::span<const manager::Port> outputs,
              std::uint64_t first_walk);
  [[nodiscard]] std::size_t successor(const Channel& channel, manager::Port output) const;

  const manager::Network& network_;
  std::vector<std::uint32_t> first_ports_{0};  // by switch, and one more: where its ports begin in peers_
  std::vector<manager::Peer> peers_;           // of each switch's ports up to the last that is wired
  std::vector<Channel> channels_;
  std::vector<std::uint8_t> next_vcs_;  // rows by output; the first is all 0
  std::uint64_t walks_ = 0;
  std::vector<std::uint64_t> left_by_;  // by switch and outgoing virtual channel: the latest walk
};

}  // namespace weir::sim
