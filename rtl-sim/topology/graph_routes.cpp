#include "rtl-sim/topology/graph_routes.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <tuple>

#include "rtl-sim/topology/wiring.hpp"

namespace weir::sim {
namespace {

using manager::Distance;
using manager::Network;
using manager::Port;
using manager::SwitchId;
using manager::SwitchPort;

std::vector<SwitchId> nearest_first(const std::vector<Distance>& distances) {
  std::vector<SwitchId> order(distances.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](SwitchId id) { return distances[id]; });
  return order;
}

// Half-way between two switches that lie far apart.
SwitchId central_switch(const Network& network) {
  const auto from_farthest = [&](const std::vector<Distance>& distances) {
    return distances_from(network, std::ranges::max_element(distances) - distances.begin());
  };
  const std::vector<Distance> one = from_farthest(distances_from(network, 0));
  std::vector<Distance> worse = from_farthest(one);
  std::ranges::transform(one, worse, worse.begin(), [](Distance a, Distance b) { return std::max(a, b); });
  return std::ranges::min_element(worse) - worse.begin();
}

class GraphRouter {
 public:
  explicit GraphRouter(Network& network)
      : network_(network),
        top_first_(nearest_first(distances_from(network, central_switch(network)))),
        ranks_(top_first_.size()),
        links_(top_first_.size()),
        senders_(top_first_.size()) {
    for (std::size_t rank = 0; rank < top_first_.size(); ++rank) ranks_[top_first_[rank]] = rank;
    for (const SwitchPort& host : network.hosts) ++senders_[host.id];
    for (SwitchId id = 0; id < links_.size(); ++id) {
      const std::vector<manager::Peer>& peers = network.switches[id].peers;
      for (Port port = 0; port < static_cast<Port>(peers.size()); ++port) {
        if (is_switch(peers[port])) links_[id].push_back({port, peers[port].id, leads_up({id, port})});
      }
    }
  }

  [[nodiscard]] bool leads_up(SwitchPort from) const {
    return ranks_[network_.switches[from.id].peers[from.port].id] < ranks_[from.id];
  }

  // Both return the most valleys that a packet meets on its way to `target`.
  unsigned find_shortest_paths(SwitchId target, bool fewest_valleys) {
    if (distances_.empty() || distances_[target] != 0) {
      distances_ = distances_from(network_, target);
      nearest_first_ = nearest_first(distances_);
    }
    start(target);
    for (const SwitchId id : nearest_first_) {
      settle(id, fewest_valleys, [&](const Link& link) { return distances_[link.to] < distances_[id]; });
    }
    return most_valleys();
  }

  // A table cannot tell where a packet came from, so a switch that has a way straight down must take it.
  unsigned find_up_down_paths(SwitchId target) {
    start(target);
    for (std::size_t rank = top_first_.size(); rank > 0; --rank) {
      settle(top_first_[rank - 1], false, [](const Link& link) { return !link.up; });
    }
    for (const SwitchId id : top_first_) settle(id, false, [](const Link& link) { return link.up; });
    return most_valleys();
  }

  // Makes the paths last found the routes to the next host, and loads them with a flow from every host.
  void adopt(SwitchPort host) {
    std::vector<std::uint64_t> flows = senders_;
    for (auto id = settled_.rbegin(); *id != host.id; ++id) {
      Link& link = *paths_[*id]->first;
      network_.switches[*id].routes.push_back(link.port);
      link.flows += flows[*id];
      flows[link.to] += flows[*id];
    }
    network_.switches[host.id].routes.push_back(host.port);
  }

 private:
  struct Link {
    Port port;
    SwitchId to;
    bool up;
    std::uint64_t flows = 0;
  };

  struct Path {
    Link* first = nullptr;
    unsigned hops = 0, valleys = 0;
    bool starts_up = false;
    std::uint64_t flows = 0;  // that it meets
  };

  void start(SwitchId target) {
    paths_.assign(links_.size(), std::nullopt);
    paths_[target] = Path{};
    settled_ = {target};
  }

  // Gives a switch its best path through a neighbour that has one, unless it has its own already.
  template <typename Allows>
  void settle(SwitchId id, bool fewest_valleys, Allows allows) {
    std::optional<Path>& best = paths_[id];
    if (best) return;
    const auto price = [&](const Path& path) {
      return std::tuple(path.hops, fewest_valleys ? 2 * path.valleys + path.starts_up : 0, path.flows);
    };
    for (Link& link : links_[id]) {
      const std::optional<Path>& rest = paths_[link.to];
      if (!allows(link) || !rest) continue;
      const Path path{&link, rest->hops + 1, rest->valleys + (!link.up && rest->starts_up), link.up,
                      rest->flows + link.flows};
      if (!best || price(path) < price(*best)) best = path;
    }
    if (best) settled_.push_back(id);
  }

  [[nodiscard]] unsigned most_valleys() const {
    unsigned most = 0;
    for (const SwitchId id : settled_) {
      if (senders_[id] != 0) most = std::max(most, paths_[id]->valleys);
    }
    return most;
  }

  Network& network_;
  std::vector<SwitchId> top_first_;
  std::vector<std::size_t> ranks_;
  std::vector<std::vector<Link>> links_;
  std::vector<std::uint64_t> senders_;

  // Of the present target.
  std::vector<Distance> distances_;
  std::vector<SwitchId> nearest_first_;
  std::vector<std::optional<Path>> paths_;
  std::vector<SwitchId> settled_;  // each after the next switch on its path
};

}  // namespace

std::size_t route_graph(Network& network, unsigned max_vcs) {
  GraphRouter router(network);
  std::size_t detoured = 0;
  unsigned vcs = 1;
  for (const SwitchPort& host : network.hosts) {
    unsigned valleys = router.find_shortest_paths(host.id, false);
    if (valleys >= max_vcs) valleys = router.find_shortest_paths(host.id, true);
    if (valleys >= max_vcs) {
      valleys = router.find_up_down_paths(host.id);
      ++detoured;
    }
    router.adopt(host);
    vcs = std::max(vcs, valleys + 1);
  }
  set_turns(network, vcs, [&](SwitchPort input, unsigned vc, Port output) {
    return router.leads_up(input) && router.leads_up({input.id, output}) ? vc + 1 : vc;
  });
  return detoured;
}

}  // namespace weir::sim
