// What the topology keys, graph files and placements build, and how they are refused.
#include "rtl-sim/topology/topology.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "rtl-sim/topology/text_file.hpp"
#include "tests/manager/networks.hpp"
#include "tests/support/files.hpp"

namespace weir::test {
namespace {

using enum TopologyKind;
using manager::HostId;
using manager::Network;
using testing::ElementsAre;
using testing::HasSubstr;

template <typename Build>
std::string error_of(Build attempt) {
  try {
    attempt();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "no error";
}

TEST(Topology, IsSizedToFit) {
  const std::vector<std::tuple<TopologyKeys, unsigned, Rank, std::string>> cases{
      {{}, 16, 1, "fat tree, 1 level, 1 switch"},
      {{}, 16, 16, "fat tree, 1 level, 1 switch"},
      {{}, 16, 17, "fat tree, 2 levels, 5 switches"},
      {{}, 16, 64, "fat tree, 2 levels, 12 switches"},
      {{}, 16, 128, "fat tree, 2 levels, 24 switches"},
      {{}, 16, 256, "fat tree, 3 levels, 80 switches"},
      {{}, 16, 1024, "fat tree, 3 levels, 320 switches"},
      {{}, 4, 16, "fat tree, 3 levels, 20 switches"},
      {{.hosts = 128}, 16, 2, "fat tree, 2 levels, 24 switches"},
      {{.levels = 2}, 16, 4, "fat tree, 2 levels, 3 switches"},
      {{.levels = 3}, 16, 8, "fat tree, 3 levels, 7 switches"},
      {{.oversubscription = 3}, 16, 192, "fat tree, 2 levels, 12:4 at the leaves, 20 switches"},
      {{.kind = torus}, 16, 1, "torus, 1x1, 1 switch"},
      {{.kind = torus}, 16, 7, "torus, 4x2, 8 switches"},
      {{.kind = torus}, 16, 128, "torus, 16x8, 128 switches"},
      {{.kind = torus}, 4, 16, "torus, 8x2, 16 switches"},
      {{.kind = torus, .dimensions = 3}, 16, 64, "torus, 4x4x4, 64 switches"},
      {{.kind = torus, .dimensions = 3}, 8, 128, "torus, 8x4x4, 128 switches"},
      {{.kind = torus, .shape = {2, 1, 3}}, 4, 2, "torus, 2x1x3, 6 switches"},
      {{.kind = dragonfly}, 16, 16, "dragonfly, 2x2x4, 4 switches"},
      {{.kind = dragonfly}, 16, 128, "dragonfly, 4x8x4, 32 switches"},
      {{.kind = dragonfly}, 16, 1332, "dragonfly, 37x9x4, 333 switches"},
  };
  for (const auto& [keys, ports, ranks, description] : cases) {
    const Network network = build(keys, ports, ranks);
    EXPECT_EQ(network.description, description);
    EXPECT_GE(network.hosts.size(), ranks);
  }
}

TEST(Topology, FitsEveryCountOfRanksOnSmallSwitches) {
  for (const auto& [kind, ports, most] : {std::tuple(fat_tree, 4U, 16U),
                                          {fat_tree, 8, 128},
                                          {torus, 4, 64},
                                          {torus, 8, 128},
                                          {dragonfly, 4, 12},
                                          {dragonfly, 8, 110}}) {
    for (Rank ranks = 1; ranks <= most; ++ranks) {
      const std::size_t hosts = build({.kind = kind}, ports, ranks).hosts.size();
      EXPECT_GE(hosts, ranks);
      EXPECT_LE(hosts, kind == torus ? ranks + ranks / 8 + 1 : ranks);
    }
  }
}

TEST(FullTopology, Reaches16384HostsOn64Ports) {
  EXPECT_EQ(build({}, 64, 16384).description, "fat tree, 3 levels, 1280 switches");
  EXPECT_EQ(build({.kind = dragonfly}, 64, 16384).description, "dragonfly, 32x32x16, 1024 switches");
  EXPECT_EQ(build({.kind = torus, .dimensions = 3}, 64, 8192).description, "torus, 32x16x16, 8192 switches");
}

TEST(Topology, ErrorsNameTheKeyAndWhatWouldFit) {
  const std::vector<std::tuple<TopologyKeys, unsigned, Rank, std::string>> cases{
      {{}, 16, 1025, "holds at most 1024 hosts"},
      {{}, 64, 16385, "holds 16384 hosts"},
      {{.hosts = 4}, 16, 5, "topology.hosts=4 is too few for 5 ranks"},
      {{.levels = 2}, 16, 129, "129 hosts need topology.levels=3"},
      {{.levels = 4}, 16, 2, "topology.levels is 4"},
      {{.oversubscription = 4}, 4, 2, "allow 1 to 3"},
      {{.shape = {4, 4}}, 16, 2, "topology.shape applies only to topology.kind=torus or dragonfly"},
      {{.kind = torus, .dimensions = 4}, 16, 2, "topology.dimensions is 4"},
      {{.kind = torus, .shape = {4, 4}}, 16, 17, "topology.shape=4x4 has 16 hosts, but 17 are needed"},
      {{.kind = torus, .shape = {4, 4}}, 4, 2, "needs 5 ports"},
      {{.kind = torus, .shape = {4, 0}}, 16, 2, "at least 1"},
      {{.kind = torus, .shape = {1U << 31, 1U << 31, 4}}, 16, 2, "more than the 16384 hosts"},
      {{.kind = torus}, 16, 8193, "at most 8192 switches"},
      {{.kind = dragonfly}, 16, 1333, "holds at most 1332 hosts"},
      {{.kind = dragonfly, .shape = {4, 4}}, 16, 2, "a dragonfly takes 3"},
      {{.kind = dragonfly, .shape = {9, 4, 4}},
       8,
       2,
       "needs 9 ports a switch (4 to hosts, 3 local, 2 global)"},
      {{.kind = graph}, 16, 2, "needs topology.file"},
      {{.kind = graph, .file = "/"}, 16, 2, "topology.file: cannot read /: Is a directory"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(error_of([&] { build(std::get<0>(each), std::get<1>(each), std::get<2>(each)); }),
                HasSubstr(std::get<3>(each)));
  }
}

TEST(GraphFile, ReadsAlikeHoweverItWasSaved) {
  for (const char* text :
       {"weir-graph 1\nswitch a 2\nswitch b\nswitch c 1\nlink a b 2\nlink b c\n",
        "\xEF\xBB\xBF# three\r\n\r\nWeir-Graph 1\r\n  SWITCH\ta  2 # left\r\nswitch b 0\r\n"
        "switch c 1 \r\nLink a b\rlink b a\rlink b c"}) {
    const Network network = build_from_text(text, switch_with(4));
    EXPECT_EQ(network.description, "graph, shortest paths, 3 switches");
    using At = manager::SwitchPort;
    EXPECT_THAT(network.hosts, ElementsAre(At{0, 0}, At{0, 1}, At{2, 0}));
    EXPECT_THAT(route(network, 2, 0), ElementsAre(At{2, 1}, At{1, 0}, At{0, 0}));
    EXPECT_THAT(route(network, 2, 1), ElementsAre(At{2, 1}, At{1, 1}, At{0, 1}));
  }
}

TEST(GraphFile, ErrorsNameTheLine) {
  const std::string start = "weir-graph 1\r\nswitch a 2\n\nswitch b 1\n";
  std::string crowd = start;
  for (unsigned id = 0; id < 16383; ++id) crowd += "switch " + std::to_string(id) + "\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"switch a 2\n", ":1: a graph file begins with the line 'weir-graph 1'"},
      {"weir-graph 2\n", ":1: this Weir reads only version 1"},
      {"", "has 0 hosts, but the run needs 1"},
      {start + "lnk a b", ":5: expected 'switch' or 'link', not 'lnk'"},
      {start + "link a", ":5: expected 'link NAME NAME [COUNT]'"},
      {start + "link a c", ":5: no earlier line declares switch 'c'"},
      {start + "link\u00a0a\u00a0\x1b[0mc", ":5: no earlier line declares switch '\\x1b[0mc'"},
      {start + std::string(39, 'x') + "\u00e9", std::string(39, 'x') + "...'"},
      {start + "link a a", ":5: switch 'a' is linked to itself"},
      {start + "link a b -1", ":5: expected a count of links (a whole number), not '-1'"},
      {start + "link a b 99999999999", ":5: '99999999999' is too large"},
      {start + "link a b 3", ":5: switch 'a' needs more than the 4 ports"},
      {start + "switch a", ":5: switch 'a' is declared on line 2 already"},
      {start + "switch c\nlink b c",
       ":4: the network is partitioned: 'b' lies in a part of 2 switches with no path to 'a'"},
      {crowd, ":8195: a graph has at most 8192 switches"},
      {std::string("\xFF\xFEw\0e\0", 6), R"(UTF-16 ("Unicode"); save it as UTF-8)"},
      {std::string(sim::max_text_file_bytes + 1, ' '), "larger than the limit of 16 MiB"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(error_of([&] { build_from_text(each.first, switch_with(4)); }), HasSubstr(each.second));
  }
}

std::vector<HostId> placed(const std::string& placement, Rank ranks, std::uint64_t seed = 1) {
  return sim::build_network({.topology = {.hosts = 8}}, ranks, placement, seed).placement;
}

std::vector<HostId> placed_by(const std::string& text, Rank ranks) {
  const TemporaryFolder folder;
  return placed(folder.write("hosts", text), ranks);
}

TEST(Placement, PackedTakesTheFirstHosts) { EXPECT_THAT(placed("packed", 3), ElementsAre(0, 1, 2)); }

TEST(Placement, RandomIsAFairPermutationThatItsSeedFixes) {
  // The first number of std::mt19937_64 with its default seed is 14514284786278117030, or 6 modulo 8.
  EXPECT_EQ(placed("random", 8, 5489).front(), 6U);
  std::array<std::array<unsigned, 8>, 8> counts{};
  for (std::uint64_t seed = 0; seed < 4000; ++seed) {
    const std::vector<HostId> hosts = placed("random", 8, seed);
    ASSERT_TRUE(std::ranges::is_permutation(hosts, placed("packed", 8)));
    ASSERT_EQ(hosts, placed("random", 8, seed));
    for (Rank rank = 0; rank < 8; ++rank) ++counts[rank][hosts[rank]];
  }
  for (const auto& row : counts)
    EXPECT_THAT(row, testing::Each(testing::AllOf(testing::Gt(400U), testing::Lt(600U))));
}

TEST(Placement, FileListsAHostForEachRank) {
  EXPECT_THAT(placed_by("5\n0\n3\n", 3), ElementsAre(5, 0, 3));
  EXPECT_THAT(placed_by("\xEF\xBB\xBFweir-placement 1\r\n 5 # root\r\n\r\n0\r\n300", 2), ElementsAre(5, 0));
}

TEST(Placement, ErrorsNameTheLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1\n", "names 1 host, but there are 2 ranks"},
      {"1\n8\n", ":2: there is no host 8: the network's are 0 to 7"},
      {"1\n\n1\n", ":3: host 1 is taken by line 1"},
      {"0 5\n1 3\n", ":1: expected one host a line"},
      {"node1\n", ":1: expected a host (a whole number), not 'node1'"},
      {"weir-placement 2\n", ":1: this Weir reads only version 1"},
  };
  for (const auto& each : cases)
    EXPECT_THAT(error_of([&] { placed_by(each.first, 2); }), HasSubstr(each.second));
  EXPECT_THAT(error_of([] { placed("randon", 2); }),
              HasSubstr("(packed, random or a file): cannot read randon"));
}

}  // namespace
}  // namespace weir::test
