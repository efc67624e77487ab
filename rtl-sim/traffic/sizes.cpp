#include "rtl-sim/traffic/sizes.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "driver/abi/descriptors.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"
#include "rtl-sim/topology/text_file.hpp"

namespace weir::traffic {

Sizes::Sizes(std::uint64_t bytes)
    : Sizes(readable_size(bytes), {{static_cast<double>(bytes), 0}, {static_cast<double>(bytes), 100}}) {}

// The points of both published distributions are those that the authors of HPCC (SIGCOMM 2019) read off them.
Sizes Sizes::named(const std::string& name) {
  if (lower_case(name) == "hadoop") {
    return {"Facebook's Hadoop sizes (Roy et al., SIGCOMM 2015)",
            {{0, 0},    {100, 1},   {200, 2},  {300, 5},    {350, 15}, {400, 20}, {500, 30},
             {600, 40}, {700, 50},  {1e3, 60}, {2e3, 67},   {7e3, 70}, {3e4, 72}, {5e4, 82},
             {8e4, 87}, {12e4, 90}, {3e5, 95}, {1e6, 97.5}, {2e6, 99}, {1e7, 100}}};
  }
  if (lower_case(name) == "websearch") {
    return {"web search sizes (Alizadeh et al., SIGCOMM 2010)",
            {{0, 0},
             {1e4, 15},
             {2e4, 20},
             {3e4, 30},
             {5e4, 40},
             {8e4, 53},
             {2e5, 60},
             {1e6, 70},
             {2e6, 80},
             {5e6, 90},
             {1e7, 97},
             {3e7, 100}}};
  }

  std::vector<Point> points;
  sim::for_each_line(name, "hadoop, websearch or a file", [&](const sim::Line& line) {
    if (points.empty() && line.is_header("weir-sizes")) return;
    if (line.words.size() != 2)
      line.fail("expected a size, a blank, and the percentage of flows that are no longer, as in '4KiB 60'");
    const Point point = reading(fmt::format("{}:{}", name, line.number), [&] {
      return Point{static_cast<double>(parse_size(line.words[0])), parse_number(line.words[1], 0, 100)};
    });
    if (point.bytes > abi::max_length) line.fail("a flow has less than 1 TiB");
    if (points.empty()) points.push_back({point.bytes, 0});
    if (point.bytes < points.back().bytes || point.percent < points.back().percent)
      line.fail("sizes and percentages must not fall");
    points.push_back(point);
  });
  if (points.empty() || points.back().percent != 100) refuse("{}: the last percentage must be 100", name);
  Sizes sizes("the sizes of " + std::filesystem::path(name).filename().string(), std::move(points));
  if (sizes.mean() < 1) refuse("{}: the mean size is less than a byte, so the flows can make no load", name);
  return sizes;
}

std::uint64_t Sizes::draw(Random& random) const {
  const double percent = 100 * random.fraction();
  const auto above = std::ranges::lower_bound(points_, percent, {}, &Point::percent);
  const Point& below = *std::prev(above);
  const double part = (percent - below.percent) / (above->percent - below.percent);
  return std::llround(below.bytes + part * (above->bytes - below.bytes));
}

double Sizes::mean() const {
  double sum = 0;
  for (std::size_t i = 1; i < points_.size(); ++i)
    sum += (points_[i].bytes + points_[i - 1].bytes) * (points_[i].percent - points_[i - 1].percent);
  return sum / 200;
}

}  // namespace weir::traffic
