// Properties of every topology's wiring and routes, found by following each packet on its own.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "rtl-sim/topology/channel_graph.hpp"
#include "rtl-sim/topology/graph_routes.hpp"
#include "tests/manager/networks.hpp"

namespace weir::test {
namespace {

using enum TopologyKind;
using manager::HostId;
using manager::Network;
using manager::Peer;
using manager::SwitchPort;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <typename Visit>
void for_each_route(const Network& network, Visit visit) {
  for (HostId from = 0; from < network.hosts.size(); ++from) {
    for (HostId to = 0; to < network.hosts.size(); ++to) visit(from, to, route(network, from, to));
  }
}

const Peer& peer_of(const Network& network, SwitchPort port) {
  return network.switches.at(port.id).peers.at(port.port);
}

// Takes away the buffers that wait for none, until none is left or each waits for another.
bool can_deadlock(const Network& network) {
  using Buffer = std::pair<SwitchPort, unsigned>;
  std::map<std::pair<Buffer, manager::Port>, unsigned> turns;
  for (manager::SwitchId id = 0; id < network.switches.size(); ++id) {
    for (const manager::Turn& turn : network.switches[id].turns) {
      turns[{{{id, turn.input}, turn.vc}, turn.output}] = turn.next_vc;
    }
  }
  std::map<Buffer, std::set<Buffer>> waits;
  for_each_route(network, [&](HostId from, HostId, const std::vector<SwitchPort>& outputs) {
    Buffer at{network.hosts[from], 0};
    for (std::size_t hop = 0; hop + 1 < outputs.size(); ++hop) {
      const Peer& peer = peer_of(network, outputs[hop]);
      const Buffer next{{peer.id, peer.port}, turns[{at, outputs[hop].port}]};
      waits[std::exchange(at, next)].insert(next);
    }
  });
  const auto is_free = [&](const auto& each) {
    return std::ranges::none_of(each.second, [&](const Buffer& next) { return waits.contains(next); });
  };
  while (std::erase_if(waits, is_free) != 0) continue;
  return !waits.empty();
}

// The fewest and the most flows on a link between switches, when every host sends to every other.
std::pair<unsigned, unsigned> load_range(const Network& network) {
  std::map<SwitchPort, unsigned> flows;
  for_each_route(network, [&](HostId, HostId, const std::vector<SwitchPort>& outputs) {
    for (const SwitchPort output : outputs) ++flows[output];
  });
  std::set<unsigned> loads;
  for (SwitchPort at{}; at.id < network.switches.size(); ++at.id) {
    for (at.port = 0; at.port < network.switches[at.id].peers.size(); ++at.port) {
      if (peer_of(network, at).kind == Peer::Kind::switch_port) loads.insert(flows[at]);
    }
  }
  return {*loads.begin(), *loads.rbegin()};
}

unsigned longer_than_shortest(const Network& network) {
  const auto distances = all_distances(network);
  unsigned longer = 0;
  for_each_route(network, [&](HostId from, HostId to, const std::vector<SwitchPort>& outputs) {
    longer += outputs.size() != distances[network.hosts[from].id][network.hosts[to].id] + 1;
  });
  return longer;
}

Network without_turns(Network network) {
  for (manager::Switch& each : network.switches) each.turns.clear();
  return network;
}

class RandomNetworks : public testing::TestWithParam<TopologyKind> {
 protected:
  template <typename Check>
  void for_each(unsigned count, Check check) {
    for (unsigned seed = 0; seed < count && !HasFailure(); ++seed) {
      Dice dice(seed);
      const Network network = random_network(dice, GetParam());
      SCOPED_TRACE("seed " + std::to_string(seed) + ": " + network.description);
      check(network);
    }
  }
};

INSTANTIATE_TEST_SUITE_P(EachKind, RandomNetworks, testing::Values(fat_tree, torus, dragonfly, graph));

TEST_P(RandomNetworks, AreWiredAlikeFromBothEnds) {
  for_each(300, [](const Network& network) {
    std::size_t hosts = 0;
    for (SwitchPort at{}; at.id < network.switches.size(); ++at.id) {
      for (at.port = 0; at.port < network.switches[at.id].peers.size(); ++at.port) {
        const Peer& peer = peer_of(network, at);
        if (peer.kind == Peer::Kind::host) {
          ++hosts;
          EXPECT_EQ(network.hosts.at(peer.id), at);
        } else if (peer.kind == Peer::Kind::switch_port) {
          const Peer& back = peer_of(network, {peer.id, peer.port});
          EXPECT_NE(peer.id, at.id);
          EXPECT_TRUE(back.kind == peer.kind && back.id == at.id && back.port == at.port);
        }
      }
    }
    EXPECT_EQ(hosts, network.hosts.size());
  });
}

TEST_P(RandomNetworks, RouteMinimally) {
  for_each(100, [](const Network& network) {
    if (GetParam() != dragonfly) {
      EXPECT_TRUE(longer_than_shortest(network) == 0 || network.description.find("up*") != std::string::npos);
      return;
    }
    const auto group = [&](SwitchPort at) { return std::stoi(network.switches[at.id].name.substr(5)); };
    for_each_route(network, [&](HostId from, HostId to, const std::vector<SwitchPort>& outputs) {
      std::string hops;
      for (std::size_t hop = 1; hop < outputs.size(); ++hop) {
        hops += group(outputs[hop - 1]) == group(outputs[hop]) ? 'l' : 'g';
      }
      const bool is_local = group(network.hosts[from]) == group(network.hosts[to]);
      ASSERT_TRUE(is_local ? hops.empty() || hops == "l"
                           : hops == "g" || hops == "lg" || hops == "gl" || hops == "lgl")
          << hops;
    });
  });
}

TEST_P(RandomNetworks, CannotDeadlockAndUseChannelsOnlyToThatEnd) {
  for_each(50, [](const Network& network) {
    EXPECT_FALSE(can_deadlock(network));
    EXPECT_LE(network.vcs, GetParam() == fat_tree ? 1U : GetParam() == graph ? 3U : 2U);
    if (network.vcs == 1) return;
    const Network broken = without_turns(network);
    EXPECT_TRUE(can_deadlock(broken));
    EXPECT_TRUE(sim::ChannelGraph(broken).find_cycle());
  });
}

TEST(Routes, OfGraphsFallBackToUpDownWhenChannelsRunOut) {
  std::size_t detoured = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    hw::Configuration shape = switch_with(4);
    shape.vcs = 2 + seed % 2;
    const Network network = build_from_text(random_graph(dice, 60, 4), shape);
    EXPECT_LT(network.vcs, shape.vcs) << seed;
    EXPECT_FALSE(can_deadlock(network)) << seed;
    if (longer_than_shortest(network) == 0) continue;
    ++detoured;
    EXPECT_THAT(network.description, HasSubstr("up*/down*")) << seed;
  }
  EXPECT_GT(detoured, 10U);
}

TEST(Routes, LoadTheLinksOfRegularNetworksAlike) {
  using Range = std::pair<unsigned, unsigned>;
  EXPECT_EQ(load_range(build({}, 16, 128)), Range(120, 120));
  EXPECT_EQ(load_range(build({}, 16, 32)), Range(24, 24));
  EXPECT_EQ(load_range(build({.oversubscription = 3}, 16, 96)), Range(3 * 84, 3 * 84));
  EXPECT_EQ(load_range(build({}, 8, 128)), Range(128 - 16, 128 - 4));  // above a pod, and above a leaf
  EXPECT_EQ(load_range(build({.kind = torus}, 16, 64)), Range(64, 64));
  EXPECT_EQ(load_range(build({.kind = torus, .shape = {5, 5}}, 16, 25)), Range(15, 15));
}

TEST(Routes, OfAFatTreeCarryEveryShiftWithNoSharedLink) {
  for (const auto& [ports, hosts] : {std::pair(16U, 128U), {16, 64}, {8, 128}, {8, 64}, {4, 16}}) {
    const Network network = build({}, ports, hosts);
    for (HostId shift = 1; shift < hosts; ++shift) {
      std::set<SwitchPort> used;
      for (HostId from = 0; from < hosts; ++from) {
        for (const SwitchPort output : route(network, from, (from + shift) % hosts)) {
          ASSERT_TRUE(used.insert(output).second) << hosts << " hosts, shift " << shift;
        }
      }
    }
  }
}

TEST(Routes, OfAFatTreeGivenAsAGraphStayShortAndSpread) {
  for (const unsigned ports : {16, 8}) {
    Network network = build({}, ports, 128);
    const unsigned even = load_range(network).second;
    for (manager::Switch& each : network.switches) each.routes.clear();
    EXPECT_EQ(sim::route_graph(network, 3), 0U);
    EXPECT_EQ(longer_than_shortest(network), 0U);
    EXPECT_LE(load_range(network).second, even * 5 / 4);
  }
}

TEST(ChannelGraph, NamesTheCycleOfARingWithNoDateline) {
  const Network ring = build({.kind = torus, .shape = {5}}, 4, 5);
  EXPECT_EQ(sim::ChannelGraph(ring).find_cycle(), std::nullopt);
  EXPECT_EQ(sim::ChannelGraph(without_turns(ring)).find_cycle(),
            "node1 -> node2 -> node3 -> node4 -> node0 -> node1");
}

TEST(ChannelGraph, RejectsRoutesThatDoNotArrive) {
  const auto with_route = [](manager::Port output) {
    return [=] {
      Network network = build({}, 16, 17);
      network.switches[2].routes[16] = output;
      return sim::ChannelGraph(network).find_cycle();
    };
  };
  EXPECT_THAT(with_route(8), ThrowsMessage<std::invalid_argument>(HasSubstr("host 16 loops")));
  EXPECT_THAT(with_route(1), ThrowsMessage<std::invalid_argument>(HasSubstr("astray at switch leaf2")));
  EXPECT_THAT(with_route(16), ThrowsMessage<std::invalid_argument>(HasSubstr("lacks a route")));
}

}  // namespace
}  // namespace weir::test
