// Where a network's parts stand in a picture. In a large network neighbours share a node, so the picture has
// a bounded size and takes time in proportion to the network.
#pragma once

#include "cli/plot/chart.hpp"
#include "driver/manager/network.hpp"

namespace weir::report {

struct Layout {
  struct Node {
    plot::Point at;
    std::string name;  // of its first part, or of the first and the last; empty for a gap in a torus
    bool is_host = false;
    bool shows_name = false;
  };

  struct Caption {
    plot::Point at;  // its left end
    std::string text;
  };

  // `description` is the network's, as in "torus, 8x4, 32 switches". The picture starts at height 0.
  Layout(const manager::Network& network, const std::string& description, double width);

  [[nodiscard]] std::size_t node_of(const manager::Peer& end) const {
    return (end.kind == manager::Peer::Kind::host ? host_nodes : switch_nodes)[end.id];
  }

  // The steps of an SVG path between two nodes.
  [[nodiscard]] std::string path(std::size_t from, std::size_t to) const;

  std::vector<Node> nodes;
  std::vector<std::size_t> switch_nodes, host_nodes;  // a host that is not drawn has its switch's
  std::vector<Caption> captions;
  double height = 0, node_size = 10;
  std::size_t most_merged = 1;  // parts in one node

  std::optional<plot::Point> centre;  // of a circle, towards which links bend
  std::vector<std::size_t> sides;     // of a torus, in nodes
};

}  // namespace weir::report
