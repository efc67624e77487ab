// A program's costliest collectives against their physical limit.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/bound.hpp"
#include "cli/report/limits.hpp"
#include "cli/report/sections.hpp"

namespace weir::report {
namespace {

constexpr std::size_t most_topics = 4;
constexpr double least_for_rate = 1024;  // bytes; the rate of shorter calls tells nothing

// One collective on one family of communicators.
struct Topic {
  const Calls* example;
  bench::Kind kind;
  double seconds = 0;
};

// A profile does not have the lengths of uneven blocks, so they are taken to be equal.
std::optional<bench::Kind> kind_of(std::string name) {
  if (name.ends_with("_block")) name = "reduce_scatter";
  if (name.ends_with('v') || name.ends_with('w')) name.pop_back();
  const auto* const found = std::ranges::find(bench::patterns, name, &bench::Pattern::name);
  if (found == bench::patterns.end()) return std::nullopt;
  return static_cast<bench::Kind>(found - bench::patterns.begin());
}

std::vector<Topic> topics_of(const Profile& profile) {
  std::map<Cells, Topic> by_name;
  for (const Calls& calls : profile.calls) {
    const std::optional<bench::Kind> kind = kind_of(calls.operation);
    if (!calls.is_collective() || !kind || calls.bytes == 0 || calls.family.size < 2 || calls.family.is_inter)
      continue;
    by_name.try_emplace({calls.family.label(), calls.operation}, Topic{&calls, *kind})
        .first->second.seconds += calls.transfer;
  }
  std::vector<Topic> topics;
  topics.reserve(by_name.size());
  for (const auto& entry : by_name) topics.push_back(entry.second);
  std::ranges::stable_sort(topics, std::greater(), &Topic::seconds);
  while (topics.size() > most_topics || (topics.size() > 1 && topics.back().seconds < topics[0].seconds / 50))
    topics.pop_back();
  return topics;
}

// The wiring is the profile's, as the files that the platform names may be gone.
cli::Machine machine_of(const Run& run) {
  cli::MachineOptions options;
  for (const std::string key : {"switch.configuration", "switch.flit_bits", "switch.buffer_flits",
                                "switch.cycle", "link.latency", "nic.latency", "manager.latency"})
    options.assignments.push_back(key + "=" + run.key(key));
  cli::Machine machine(options);
  machine.network = run.profile->wiring;
  return machine;
}

struct Limit {
  cli::Bound bound;
  bench::Plan plan;
  unsigned members;

  [[nodiscard]] bench::Layout layout(double bytes) const {
    return {plan, static_cast<std::uint64_t>(bytes), members};
  }
  [[nodiscard]] double seconds(double bytes) const { return bound.seconds(layout(bytes)); }
  [[nodiscard]] double link_bytes(double bytes) const {
    return static_cast<double>(bound.busiest_link_bytes(layout(bytes)));
  }
};

// The mean size and the mean transfer of a call, for each bucket of sizes.
std::vector<plot::Point> points_of(const Profile& profile, const Calls& example, bool is_blocking) {
  struct Sums {
    double operations = 0, bytes = 0, transfer = 0;
  };
  std::map<double, Sums> buckets;
  for (const Calls& calls : profile.calls) {
    if (calls.family != example.family || calls.operation != example.operation || calls.path.empty() ||
        calls.is_blocking != is_blocking)
      continue;
    Sums& sums = buckets[calls.size_up_to];
    sums = {sums.operations + calls.operations, sums.bytes + calls.bytes, sums.transfer + calls.transfer};
  }
  std::vector<plot::Point> points;
  for (const auto& [size, sums] : buckets) {
    if (sums.operations > 0 && sums.bytes > 0)
      points.push_back({sums.bytes / sums.operations, sums.transfer / sums.operations});
  }
  return points;
}

struct Curves {
  plot::Chart latency, bandwidth;
  double least = HUGE_VAL, most = 0;  // size

  void add(const Run& run, const Topic& topic, const Limit& limit, bool is_blocking, Table& table) {
    const std::vector<plot::Point> points = points_of(*run.profile, *topic.example, is_blocking);
    if (points.empty()) return;
    plot::Series series{run.mode + (is_blocking ? "" : ", non-blocking"), points,
                        is_blocking ? plot::Style::marked_line : plot::Style::points, colour_of(run)};
    latency.series.push_back(series);
    for (plot::Point& point : series.points) {
      least = std::min(least, point.x);
      most = std::max(most, point.x);
      table.rows.push_back({latency.subtitle, series.label, size_of(point.x), time_of(point.y),
                            time_of(limit.seconds(point.x)), times(point.y / limit.seconds(point.x))});
      point.y = limit.link_bytes(point.x) / point.y;
    }
    if (is_blocking) bandwidth.series.push_back(series);  // time that compute hides gives no rate
  }

  void add(const Limit& limit) {
    plot::Series time{"limit", {}, plot::Style::limit}, rate = time;
    const int first = std::max(0, std::ilogb(least) - 3), last = std::min(std::ilogb(most) + 4, 62);
    for (int power = first; power <= last; ++power) {
      const double bytes = std::ldexp(1, power);
      if (bytes<least&& static_cast<double>(limit.layout(bytes).bytes())> bytes) continue;
      time.points.push_back({bytes, limit.seconds(bytes)});
      rate.points.push_back({bytes, limit.link_bytes(bytes) / limit.seconds(bytes)});
    }
    latency.series.push_back(time);
    if (!bandwidth.series.empty()) bandwidth.series.push_back(rate);
  }
};

Drawing drawing_of(plot::Chart chart) {
  chart.height = 190;
  return [chart](double width) mutable {
    chart.width = width;
    return svg(chart);
  };
}

}  // namespace

void add_curves(Html& html, const Results& results) {
  const Run& shown = *main_run(results);
  if (!shown.profile) return;
  const cli::Machine machine = machine_of(shown);
  std::vector<Drawing> drawings;
  Table table{{"Collective", "Mode", "Mean size", "Transfer a call", "Limit", "Over the limit"}, 2};
  for (const Topic& topic : topics_of(*shown.profile)) {
    const std::vector<unsigned> members = shown.profile->members_of(topic.example->communicator);
    if (members.size() < 2) continue;
    const Limit limit{{machine, topic.kind, members},
                      {.kind = topic.kind, .type = hw::ElementType::uint8},
                      static_cast<unsigned>(members.size())};
    if (limit.seconds(1) == 0) continue;  // all on one host
    const std::string name = topic.example->operation + " on " + topic.example->family.label();
    Curves curves{latency_chart("Latency", name), bandwidth_chart("Bandwidth", name, shown.link_rate)};
    for (const Run& run : results.runs) {
      for (const bool is_blocking : {true, false}) {
        if (run.profile) curves.add(run, topic, limit, is_blocking, table);
      }
    }
    if (curves.most == 0) continue;
    curves.add(limit);
    drawings.push_back(drawing_of(curves.latency));
    if (!curves.bandwidth.series.empty() && curves.most >= least_for_rate)
      drawings.push_back(drawing_of(curves.bandwidth));
  }
  if (drawings.empty()) return;
  html.section("Against the limit");
  html.paragraph(
      fmt::format("The costliest collectives, at the sizes that the program used. A point is the mean "
                  "transfer of a call. {}",
                  meaning_of_limit));
  html.small_figures(drawings);
  html.table(table);
  html.note(
      "The limit is for the first communicator of its kind, with equal blocks and the first rank as root, "
      "and lasts "
      "until the last rank has finished. The mean can beat it where early ranks work ahead or leave early, "
      "or "
      "compute hides a non-blocking call. For whole curves, use weir bench.");
}

}  // namespace weir::report
