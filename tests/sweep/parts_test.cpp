#include <gmock/gmock.h>

#include "cli/sweep/dimension.hpp"
#include "cli/sweep/grid.hpp"
#include "cli/sweep/plots.hpp"

namespace weir::sweep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

Table table_of(const std::string& key, const std::vector<std::string>& values) {
  Table table{{key}, {key}};
  for (const std::string& value : values) table.rows.push_back({{key, value}});
  return table;
}

TEST(SweepParts, ValuesHaveRangesAndEscapedCommas) {
  EXPECT_THAT(parse_variable("--seed = 7, 1..3 ,a\\,b,../c").values,
              ElementsAre("7", "1", "2", "3", "a,b", "../c"));
  for (const char* wrong :
       {"n", "=1", "n=", "n=1,,2", "n=1,1", "n=2,1..3", "n=3..1", "n=1..999999999999", "n=1\\"}) {
    EXPECT_THROW(parse_variable(wrong), std::invalid_argument) << wrong;
  }
}

TEST(SweepParts, AVariableIsAPlaceAKeyOrAnOption) {
  const Grid grid{
      {{"n", {"2", "4"}}, {"link.latency", {"1us"}}, {"ppn", {"2"}}, {"a", {"{b}"}}, {"b", {"B"}}},
      {"run", "./app", "{a}-{b}-{c}"}};
  ASSERT_EQ(grid.points().size(), 2);
  EXPECT_THAT(grid.command_at(grid.points()[1], "DIR"),
              ElementsAre("run", "--out", "DIR", "-n", "4", "--set", "link.latency=1us", "--ppn", "2",
                          "./app", "{b}-B-{c}"));
}

TEST(SweepParts, CellsStayTextInASpreadsheet) {
  EXPECT_EQ(
      table_of("@key", {"=1+1", " +A1", "-x", "-1.5e-3", "8:64", "1-2", "a,\"b\"", "a;=1", "a\n=1", "8x4"})
          .csv(),
      "'@key\n'=1+1\n' +A1\n'-x\n-1.5e-3\n'8:64\n'1-2\n\"a,\"\"b\"\"\"\n\"a;=1\"\n\"a\n=1\"\n8x4\n");
}

TEST(SweepParts, AnAxisSuitsItsValues) {
  const Dimension times(table_of("t", {"100ns", "1us", "10us"}), "t");
  EXPECT_DOUBLE_EQ(times.numbers.at("1us"), 1e-6);
  EXPECT_EQ(times.axis.unit, plot::Unit::seconds);
  EXPECT_EQ(times.axis.scale, plot::Scale::log10);
  EXPECT_EQ(Dimension(table_of("load", {"0.1", "0.2", "0.3", "0.4"}), "load").axis.scale,
            plot::Scale::linear);
  EXPECT_EQ(Dimension(table_of("m", {"8:8", "4K:4K"}), "m").numbers.at("4K:4K"), 4096);
  EXPECT_TRUE(Dimension(table_of("kind", {"4", "torus"}), "kind").numbers.empty());
}

TEST(SweepParts, PlotsAverageOverSeedsAndSplitWhenTheyAreFull) {
  Table table{{"mode", "seed", "seconds"}, {"mode", "seed"}};
  for (int mode = 0; mode < 9; ++mode) {
    for (const std::string seed : {"1", "3"})
      table.rows.push_back({{"mode", "m" + std::to_string(mode)}, {"seed", seed}, {"seconds", seed}});
  }
  const auto files = draw(table, {"seconds"}, "");
  EXPECT_THAT(files, ElementsAre(Key("seconds-by-mode.svg"), Key("seconds-by-seed-2.svg"),
                                 Key("seconds-by-seed.svg")));
  EXPECT_THAT(files.at("seconds-by-mode.svg"), HasSubstr("<title>m8: 2 s</title>"));
  EXPECT_THAT(files.at("seconds-by-seed-2.svg"), HasSubstr("<title>mode=m8: 3 s at 3</title>"));
}

}  // namespace
}  // namespace weir::sweep
