// The profile's tables of the network.
#include "cli/profile/tables.hpp"
#include "cli/profile/text.hpp"
#include "rtl-sim/platform/ranges.hpp"

namespace weir::profile {
namespace {

std::string_view kind_of(const manager::Peer& end) {
  return end.kind == manager::Peer::Kind::host ? "host" : "switch";
}

void add_wiring(Database& database, const manager::Network& network) {
  Database::Statement add_switch = database.inserter("switches"), add_host = database.inserter("hosts");
  for (std::size_t id = 0; id < network.switches.size(); ++id) {
    add_switch({id, as_utf8(network.switches[id].name), network.switches[id].peers.size()});
  }
  for (std::size_t id = 0; id < network.hosts.size(); ++id) {
    add_host({id, network.hosts[id].id, network.hosts[id].port});
  }
}

void add_links(Database& database, const std::vector<sim::LinkFigures>& links, double cycles) {
  Database::Statement add = database.inserter("links");
  for (const sim::LinkFigures& link : links) {
    add({kind_of(link.from), link.from.id, link.from.port, kind_of(link.to), link.to.id, link.to.port,
         link.packets, link.flits, link.control_flits, static_cast<double>(link.flits) / cycles,
         link.mean_queue_bytes, link.peak_queue_bytes});
  }
}

void add_trees(Database& database, const std::vector<sim::TreeFigures>& trees) {
  Database::Statement add_tree = database.inserter("trees"), add_edge = database.inserter("tree_edges");
  std::size_t id = 0;
  for (const sim::TreeFigures& tree : trees) {
    add_tree({++id, tree.members.size(), as_ranges(tree.members), tree.installed});
    for (const auto& [parent, child] : tree.edges) {
      add_edge({id, kind_of(parent), parent.id, parent.port, kind_of(child), child.id, child.port});
    }
  }
}

}  // namespace

void Tables::add_network(const manager::Network& network, const sim::FabricCounters& counters,
                         Picoseconds cycle, Picoseconds simulated) {
  add_wiring(database_, network);
  add_links(database_, counters.links, static_cast<double>(std::max<std::int64_t>(simulated / cycle, 1)));
  add_trees(database_, counters.trees);
}

}  // namespace weir::profile
