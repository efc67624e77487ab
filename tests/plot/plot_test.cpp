#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "cli/plot/ruler.hpp"
#include "cli/plot/text.hpp"
#include "tests/support/command.hpp"

namespace weir::plot {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> labels(Unit unit, Scale scale, Ruler::Role role, const std::vector<double>& data) {
  std::vector<std::string> found;
  for (const Tick& tick : Ruler({"", unit, scale}, role, data).ticks(6)) found.push_back(tick.label);
  return found;
}

// What an independent XML parser finds.
std::string query(const std::string& drawing, const std::string& path) {
  const test::Result result = test::run({"xmllint", "--nonet", "--xpath", path, "-"}, {.input = drawing});
  EXPECT_EQ(result.status, 0) << result;
  return std::string(std::string_view(result.out).substr(0, result.out.find_last_not_of('\n') + 1));
}

TEST(Plot, ValuesGetTheirUnits) {
  EXPECT_EQ(with_unit(4 << 20, Unit::bytes), "4 MiB");
  EXPECT_EQ(with_unit(1000, Unit::bytes), "1000 B");
  EXPECT_EQ(with_unit(1.2449e-6, Unit::seconds), "1.24 µs");
  EXPECT_EQ(with_unit(999.96e-9, Unit::seconds), "1 µs");
  EXPECT_EQ(with_unit(-2e-3, Unit::seconds), "-2 ms");
  EXPECT_EQ(with_unit(12.5e9, Unit::bytes_per_second), "12.5 GB/s");
  EXPECT_EQ(with_unit(12.5e9, Unit::link_rate), "100 Gb/s");
  EXPECT_EQ(with_unit(0.985, Unit::share), "98.5%");
  EXPECT_EQ(with_unit(65536, Unit::none), "65536");
}

TEST(Plot, TicksAreRoundInTheUnitShown) {
  using enum Ruler::Role;
  EXPECT_THAT(labels(Unit::link_rate, Scale::linear, values, {3e9, 12.3e9}),
              ElementsAre("0", "20 Gb/s", "40 Gb/s", "60 Gb/s", "80 Gb/s", "100 Gb/s"));
  EXPECT_THAT(labels(Unit::bytes, Scale::log2, arguments, {8, 4 << 20}),
              ElementsAre("16 B", "256 B", "4 KiB", "64 KiB", "1 MiB"));
  EXPECT_THAT(labels(Unit::seconds, Scale::log10, values, {1e-6, 1e-3}),
              ElementsAre("1 µs", "10 µs", "100 µs", "1 ms"));
  EXPECT_THAT(labels(Unit::none, Scale::linear, values, {-0.25, 0.3}),
              ElementsAre("-0.3", "-0.2", "-0.1", "0", "0.1", "0.2", "0.3"));
}

TEST(Plot, AnyRangeHoldsItsDataAndHasDifferentTicks) {
  std::mt19937 random(1);
  const auto power = [&](double least, double most) {
    return std::pow(10, std::uniform_real_distribution(least, most)(random));
  };
  for (unsigned round = 0; round < 3000; ++round) {
    const double low = power(-9, 9), high = round % 7 == 0 ? low : low * (1 + power(-4, 6));
    const Ruler ruler({"", Unit::seconds, static_cast<Scale>(round % 3)}, static_cast<Ruler::Role>(round % 2),
                      {low, high});
    ASSERT_TRUE(ruler.contains(low) && ruler.contains(high)) << low << " " << high;
    const std::vector<Tick> ticks = ruler.ticks(8);
    ASSERT_THAT(ticks.size(), testing::AllOf(testing::Ge(2), testing::Le(12))) << low << " " << high;
    ASSERT_EQ(std::ranges::adjacent_find(ticks, {}, &Tick::label), ticks.end()) << low << " " << high;
  }
}

TEST(Plot, AnyTextStaysText) {
  const std::string name = "</text><script>a&b'\"</script>", broken = "\x01\xff\xc0\x80\xed\xa0\x80é";
  const Axis axis{name};
  for (const std::string& drawing : {svg(Chart{name, broken, axis, axis, {{name, {{1, 2}}}}, {{name, 1}}}),
                                     svg(BarChart{name, broken, axis, {name}, {{name, {2}}}, {{name, 1}}})}) {
    EXPECT_EQ(query(drawing, "count(//*[local-name()='script'])"), "0");
    EXPECT_EQ(query(drawing, "string(/*/@aria-label)"), name);
    EXPECT_EQ(query(drawing, "string(//*[local-name()='text'][1])"), name);
    EXPECT_THAT(query(drawing, "string(//*[local-name()='text'][2])"), testing::EndsWith("\uFFFDé"));
  }
  EXPECT_EQ(shortened("ééééééééé", 10, 35), "éééé…");
}

TEST(Plot, BarsAreAsLongAsTheirValuesAndStacksAddUp) {
  BarChart chart{.categories = {"a"}, .series = {{"", {1}}, {"", {3}}}};
  const auto of_bar = [&](int bar, const std::string& attribute) {
    return std::stod(query(
        svg(chart), "string(//*[local-name()='rect'][" + std::to_string(bar + 2) + "]/@" + attribute + ")"));
  };
  EXPECT_NEAR(of_bar(1, "width"), 3 * of_bar(0, "width"), 0.3);
  chart.stacked = true;
  EXPECT_NEAR(of_bar(1, "x"), of_bar(0, "x") + of_bar(0, "width"), 0.2);
  EXPECT_THAT(svg(chart), HasSubstr(">4</text>"));
}

TEST(Plot, WhatAnAxisCannotShowLeavesAGap) {
  const Chart chart{.y = {.scale = Scale::log10},
                    .series = {{"", {{1, 1}, {2, 2}, {3, 0}, {4, NAN}, {5, 3}, {6, HUGE_VAL}}, Style::line}}};
  EXPECT_THAT(query(svg(chart), "string(//*[@stroke-width=2]/@d)"),
              testing::MatchesRegex("M[0-9. ]+L[0-9. ]+M[0-9. ]+"));
  for (const std::string& empty :
       {svg(Chart{}), svg(BarChart{}), svg(BarChart{.categories = {"a"}, .series = {{"", {0}}}})}) {
    EXPECT_THAT(empty, Not(testing::ContainsRegex("nan|inf")));
    EXPECT_EQ(query(empty, "count(/*)"), "1");
  }
}

TEST(Plot, ALongSeriesMakesASmallFileThatKeepsItsSpike) {
  Chart chart{.series = {{"", {}, Style::thin_step}}};
  for (int i = 0; i < 200'000; ++i) chart.series[0].points.push_back({1.0 * i, 1.0 * (i % 2)});
  chart.y.most = 10;
  const std::string level = svg(chart);
  chart.series[0].points[123'457].y = 10;
  const std::string spiked = svg(chart);
  EXPECT_LT(spiked.size(), 50'000);
  EXPECT_THAT(level, Not(HasSubstr("V26.0")));  // the top of the plotted area
  EXPECT_THAT(spiked, HasSubstr("V26.0"));
}

}  // namespace
}  // namespace weir::plot
