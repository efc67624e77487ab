// Any network, from a file:
//
//   weir-graph 1
//   switch NAME [HOSTS]
//   link NAME NAME [COUNT]
#include <algorithm>
#include <map>

#include "rtl-sim/topology/builders.hpp"
#include "rtl-sim/topology/graph_routes.hpp"
#include "rtl-sim/topology/text_file.hpp"

namespace weir::sim {
namespace {

using manager::Network;
using manager::SwitchId;

class GraphReader {
 public:
  GraphReader(Network& network, const hw::Configuration& shape) : network_(network), shape_(shape) {}

  void read(const Line& line) {
    if (!std::exchange(has_header_, true)) {
      if (!line.is_header("weir-graph")) line.fail("a graph file begins with the line 'weir-graph 1'");
    } else if (line.starts_with("switch")) {
      read_switch(line);
    } else if (line.starts_with("link")) {
      read_link(line);
    } else {
      line.fail(fmt::format("expected 'switch' or 'link', not {}", quote(line.words.front())));
    }
  }

  // Names the first switch that is cut off from switch 0.
  void check_connected(const std::string& path) const {
    const std::vector<manager::Distance> distances = distances_from(network_, 0);
    const SwitchId lost = std::ranges::find(distances, manager::unreachable) - distances.begin();
    if (lost == distances.size()) return;
    const auto island =
        distances.size() - std::ranges::count(distances_from(network_, lost), manager::unreachable);
    Line{path, declared_[lost].line}.fail(
        fmt::format("the network is partitioned: {} lies in a part of {} with no path to {}",
                    quote(network_.switches[lost].name), count_of(island, "switch"),
                    quote(network_.switches.front().name)));
  }

 private:
  struct Declared {
    std::size_t line;
    unsigned used_ports = 0;
  };

  void read_switch(const Line& line) {
    if (line.words.size() < 2 || line.words.size() > 3) line.fail("expected 'switch NAME [HOSTS]'");
    if (declared_.size() == max_switches)
      line.fail(fmt::format("a graph has at most {} switches", max_switches));
    const auto [named, is_new] = ids_.emplace(line.words[1], declared_.size());
    if (!is_new) {
      line.fail(fmt::format("switch {} is declared on line {} already", quote(named->first),
                            declared_[named->second].line));
    }
    const SwitchId id = add_switch(network_, named->first, shape_);
    declared_.push_back({line.number});
    const unsigned hosts = line.words.size() == 3 ? line.whole_number(2, "a count of hosts") : 0;
    for (unsigned host = 0; host < hosts; ++host) add_host(network_, take_port(line, id));
    if (network_.hosts.size() > shape_.hosts) {
      line.fail(fmt::format("the route table of switch.configuration={} holds only {} hosts", shape_.name,
                            shape_.hosts));
    }
  }

  void read_link(const Line& line) {
    if (line.words.size() < 3 || line.words.size() > 4) line.fail("expected 'link NAME NAME [COUNT]'");
    const SwitchId one = find(line, 1), other = find(line, 2);
    if (one == other) line.fail(fmt::format("switch {} is linked to itself", quote(line.words[1])));
    const unsigned count = line.words.size() == 4 ? line.whole_number(3, "a count of links") : 1;
    for (unsigned link = 0; link < count; ++link) {
      const manager::SwitchPort near = take_port(line, one);
      add_link(network_, near, take_port(line, other));
    }
  }

  [[nodiscard]] SwitchId find(const Line& line, std::size_t word) const {
    const auto found = ids_.find(line.words[word]);
    if (found == ids_.end()) {
      line.fail(fmt::format("no earlier line declares switch {}", quote(line.words[word])));
    }
    return found->second;
  }

  manager::SwitchPort take_port(const Line& line, SwitchId id) {
    if (declared_[id].used_ports == shape_.ports) {
      line.fail(fmt::format("switch {} needs more than the {} ports of switch.configuration={}",
                            quote(network_.switches[id].name), shape_.ports, shape_.name));
    }
    return port_of(id, declared_[id].used_ports++);
  }

  Network& network_;
  const hw::Configuration& shape_;
  bool has_header_ = false;
  std::map<std::string, SwitchId, std::less<>> ids_;
  std::vector<Declared> declared_;
};

}  // namespace

Network build_graph(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts) {
  if (keys.file.empty()) reject("topology.kind=graph needs topology.file, the name of a graph file");
  Network network;
  GraphReader reader(network, shape);
  for_each_line(keys.file, "topology.file", [&](const Line& line) { reader.read(line); });
  if (network.hosts.size() < hosts) {
    reject("topology.file: {} has {}, but the run needs {}; 'switch NAME HOSTS' gives a switch its hosts",
           keys.file, count_of(network.hosts.size(), "host"), hosts);
  }
  reader.check_connected(keys.file);

  const std::size_t detoured = route_graph(network, data_vcs(shape));
  network.description = detoured == 0
                            ? "graph, shortest paths"
                            : fmt::format("graph, up*/down* routes to {}", count_of(detoured, "host"));
  return network;
}

}  // namespace weir::sim
