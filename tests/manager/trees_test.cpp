// The trees that groups get, as read back from the switches' tables.
#include <gmock/gmock.h>

#include <algorithm>

#include "rtl-sim/design/design.hpp"
#include "rtl-sim/topology/builders.hpp"
#include "tests/manager/networks.hpp"
#include "tests/manager/script.hpp"

namespace weir::test {
namespace {

using manager::Holding;

std::vector<Rank> strided(Rank first, Rank stride, Rank count) {
  std::vector<Rank> ranks;
  for (Rank index = 0; index < count; ++index) ranks.push_back(first + index * stride);
  return ranks;
}

// Installs the groups, and returns the most of them on one link between switches.
unsigned most_on_a_link(Script& script, const std::vector<std::vector<Rank>>& groups) {
  std::map<manager::SwitchPort, unsigned> trees;
  unsigned most = 0;
  for (const std::vector<Rank>& members : groups) {
    for (const manager::SwitchPort link : script.tree_for(members).links)
      most = std::max(most, ++trees[link]);
  }
  return most;
}

std::vector<std::vector<Rank>> classes_modulo(Rank modulus, Rank ranks) {
  std::vector<std::vector<Rank>> groups;
  for (Rank first = 0; first < modulus; ++first) groups.push_back(strided(first, modulus, ranks / modulus));
  return groups;
}

std::vector<std::vector<Rank>> rows_and_columns(Rank side) {
  std::vector<std::vector<Rank>> groups = classes_modulo(side, side * side);
  for (Rank row = 0; row < side; ++row) groups.insert(groups.begin() + 2 * row, strided(row * side, 1, side));
  return groups;
}

TEST(Trees, SpanExactlyTheirMembersAtTheLeastDepth) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    Script script(random_network(dice, static_cast<TopologyKind>(seed % 4)));
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + script.network.description);
    const auto distances = all_distances(script.network);
    const unsigned hosts = script.network.hosts.size();
    for (unsigned group = 0; group < 8; ++group) {
      const std::vector<Rank> members = dice.sample(dice.between(2, std::min(hosts, 2U << group)), hosts);
      const bool streams = dice.below(2) == 0;
      const InstalledTree tree = script.tree_for(members, streams ? Holding::window : Holding::entry);

      unsigned least_depth = ~0U;
      for (const std::vector<unsigned>& from_root : distances) {
        unsigned depth = 0;
        for (const Rank rank : members) depth = std::max(depth, from_root[script.network.hosts[rank].id]);
        least_depth = std::min(least_depth, depth);
      }
      ASSERT_EQ(tree.hosts, std::multiset<Rank>(members.begin(), members.end()));
      ASSERT_EQ(tree.depth, least_depth);
      ASSERT_GE(tree.root_children, 2U);
      ASSERT_EQ(tree.has_windows, streams);
    }
  }
}

manager::Network with_uplinks(unsigned uplinks, Rank ranks) {
  hw::Configuration shape = switch_with(16);
  shape.uplinks = uplinks;
  design::derive(shape);
  manager::Network network = sim::build_topology({}, shape, ranks);
  network.placement = strided(0, 1, ranks);
  return network;
}

TEST(Trees, HaveNoChildOnAnUplink) {
  for (const Rank ranks : {40, 64, 512}) {
    Script script(with_uplinks(8, ranks));
    Dice dice(ranks);
    for (unsigned group = 0; group < 40; ++group) {
      const std::vector<Rank> members = dice.sample(dice.between(2, ranks), ranks);
      const InstalledTree tree = script.tree_for(members);
      ASSERT_EQ(tree.hosts, std::multiset<Rank>(members.begin(), members.end()));
      for (const manager::SwitchPort link : tree.links)
        ASSERT_LT(std::min(link.port, script.network.switches[link.id].peers[link.port].port), 8);
    }
  }
}

TEST(Trees, MustBePossibleForAllHosts) {
  const auto refuses = [](const char* text) {
    return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(text));
  };
  EXPECT_THAT([] { with_uplinks(8, 9); }, refuses("a host is on port 8 of leaf0"));
  EXPECT_THAT([] { with_uplinks(8, 72); }, refuses("no tree reaches all hosts"));
}

TEST(Trees, MergeAsSoonAsTheyCan) {
  EXPECT_EQ(Script(build({}, 16, 128)).tree_for(strided(8, 1, 8)).links.size(), 0U);
  EXPECT_EQ(Script(build({}, 16, 256)).tree_for(strided(0, 1, 256)).links.size(), 32U + 4);
}

TEST(Trees, OfFourCommunicatorsShareNoLinkWhateverCameBefore) {
  for (unsigned earlier = 0; earlier < 20; ++earlier) {
    Script script(build({}, 16, 128));
    for (unsigned group = 0; group < earlier; ++group) script.install(strided(0, 1, 128));
    if (earlier > 2) script.leave(1);
    EXPECT_EQ(most_on_a_link(script, classes_modulo(4, 128)), 1U) << earlier;
  }
}

TEST(Trees, UseEveryUplinkBeforeTheyShareOne) {
  for (const Rank hosts : {32, 64, 128, 256, 512, 1024}) {
    Script script(build({}, 16, hosts));
    script.install(strided(0, 1, hosts));
    EXPECT_EQ(most_on_a_link(script, classes_modulo(8, hosts)), 1U) << hosts;
  }
}

TEST(Trees, OfRowsAndColumnsShareNoLink) {
  for (const TopologyKind kind : {TopologyKind::fat_tree, TopologyKind::torus}) {
    Script script(build({.kind = kind}, 16, 64));
    script.install(strided(0, 1, 64));
    EXPECT_EQ(most_on_a_link(script, rows_and_columns(8)), 1U) << script.network.description;
  }
}

TEST(Trees, GoRoundAFullTable) {
  Script script(build({}, 16, 128), 1);
  script.leave(script.install({0, 8}), true);  // its spine carries no load now, but stays full
  for (unsigned round = 0; round < 20; ++round) {
    script.leave(script.install({16, 24}));
    ASSERT_EQ(script.last_answer.holding, Holding::entry);
  }
}

TEST(Trees, AreFoundFor10000GroupsInTurnBeside1023ThatStay) {
  Script script(build({}, 16, 128));
  Dice dice(1);
  for (unsigned group = 0; group < 1023; ++group) script.install(strided(0, 1, 128));
  for (unsigned round = 0; round < 10'000; ++round) {
    script.leave(script.install(dice.sample(dice.between(2, 32), 128), Holding::window));
    ASSERT_EQ(script.last_answer.holding, Holding::window);
  }
  EXPECT_EQ(script.groups.usage().installed, 11'023U);
  EXPECT_EQ(script.groups.usage().live, 1023U);
  EXPECT_EQ(script.management.entries_used, 1024U);
}

}  // namespace
}  // namespace weir::test
