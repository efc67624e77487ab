#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "bench/peers/process.hpp"
#include "bench/sharp/comparison.hpp"
#include "rtl-sim/design/scratch.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::sharp {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// Every other host sends without end to the one half the machine further on.
void write_background(const fs::path& file, unsigned hosts) {
  std::ofstream flows(file);
  for (unsigned from = 0; from < hosts; from += 2)
    flows << fmt::format("{} {} 512G 0\n", from, (from + hosts / 2) % hosts);
}

json bench(const Part& part, const std::string& platform, const std::string& collective, const char* mode) {
  const design::Scratch folder;
  speed::Words words{fs::canonical("/proc/self/exe").parent_path() / "weir", "bench", collective, "--json"};
  words.insert(words.end(),
               {"-n", std::to_string(part.hosts), "--platform", platform, "--collectives", mode});
  words.insert(words.end(), part.options.begin(), part.options.end());
  if (part.has_background) {
    write_background(folder.path() / "flows", part.hosts);
    words.insert(words.end(), {"--background", "flows"});
  }
  json document;
  std::istringstream(speed::run_in(folder.path(), {words}, std::chrono::hours(1)).output) >>
      document;  // a summary follows
  return document;
}

// Whether the mode never offloads the collective, so that it runs the very algorithm of `host`.
bool lacks(const char* mode, const std::string& collective) {
  static std::map<std::string, std::string> offloaded;
  const auto [known, is_new] = offloaded.try_emplace(mode);
  if (is_new) {
    const json limits = bench({.hosts = 2}, "default", "barrier", mode).at("platform").at("sharp");
    known->second = fmt::format(" {}, {},", limits.at("collectives").get<std::string>(),
                                limits.at("streamed_collectives").get<std::string>());
  }
  return known->second.find(" " + collective + ",") == std::string::npos;
}

// Of several communicators the slowest counts, while all run at once.
void take_times(const json& rows, std::size_t mode, std::map<std::uint64_t, Point>& points) {
  for (const json& row : rows) {
    const std::string prefix = row.contains("together_seconds") ? "together_" : "";
    Point& point = points[row.at("bytes")];
    point.bytes = row.at("bytes");
    const Time time{row.at(prefix + "seconds"), row.at(prefix + "path"), row.at(prefix + "reason")};
    if (time.seconds > point.times[mode].seconds) point.times[mode] = time;
  }
}

}  // namespace

Curve measure(const Part& part, const std::string& platform, const std::string& collective) {
  std::map<std::uint64_t, Point> points;
  for (std::size_t mode = 0; mode < modes.size(); ++mode) {
    if (mode < sharp1 || !lacks(modes[mode], collective)) {
      take_times(bench(part, platform, collective, modes[mode]).at("rows"), mode, points);
      continue;
    }
    for (auto& [bytes, point] : points)
      point.times[mode] = {point.times[host].seconds, "host", "SHArP lacks this collective", true};
  }
  Curve curve{part, platform, collective};
  for (const auto& [bytes, point] : points) curve.points.push_back(point);
  return curve;
}

}  // namespace weir::sharp
