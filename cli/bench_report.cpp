#include "cli/bench_report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/resolve.hpp"

namespace weir::cli {
namespace {

using bench::Kind;
using bench::Plan;

// Shows one member of a row's JSON.
struct Column {
  std::string_view title;
  const char* member;
  double scale;
  int decimals;
};

std::vector<Column> columns(const Plan& plan) {
  std::vector<Column> shown;
  const auto add = [&](std::initializer_list<Column> more) { shown.insert(shown.end(), more); };
  if (plan.communicators > 1) add({{"Communicator", "communicator", 1, 0}});
  add({{plan.communicators > 1 || plan.overlap ? "Alone (us)" : "Latency (us)", "seconds", 1e6, 3}});
  if (plan.shows_spread)
    add({{"Median (us)", "median_seconds", 1e6, 3}, {"99th pct (us)", "p99_seconds", 1e6, 3}});
  if (plan.skew_nanoseconds > 0) add({{"After last (us)", "after_last_seconds", 1e6, 3}});
  add({{"Bound (us)", "bound_seconds", 1e6, 3}});
  if (plan.overlap) {
    add({{"With sleep (us)", "overlapped_seconds", 1e6, 3},
         {"Overhead (us)", "host_overhead_seconds", 1e6, 3},
         {"Overlap (%)", "overlap", 100, 1}});
  } else if (plan.kind != Kind::barrier) {
    add({{"Rate (GB/s)", "bytes_per_second", 1e-9, 3}, {"Of link (%)", "link_share", 100, 1}});
  }
  if (plan.communicators > 1) {
    add({{"Together (us)", "together_seconds", 1e6, 3}, {"Of alone (%)", "share_of_rate_alone", 100, 1}});
    if (plan.shows_spread) add({{"Its 99th pct (us)", "together_p99_seconds", 1e6, 3}});
  }
  return shown;
}

std::string path_text(const bench::Timing& timing) {
  if (timing.path.empty()) return "";
  const std::string text = fmt::format("{:<6}  {}", timing.path, timing.algorithm);
  return timing.reason.empty() ? text : fmt::format("{} ({})", text, timing.reason);
}

// The mean, and with --repeat the spread.
Json figures_of(const Plan& plan, const std::string& prefix, const bench::Samples& samples) {
  Json figures{{prefix + "seconds", samples.mean()}};
  if (!plan.shows_spread) return figures;
  figures.update({{prefix + "min_seconds", samples.percentile(0)},
                  {prefix + "median_seconds", samples.percentile(50)},
                  {prefix + "p99_seconds", samples.percentile(99)},
                  {prefix + "max_seconds", samples.percentile(100)},
                  {prefix + "samples_seconds", samples.values}});
  return figures;
}

}  // namespace

BenchReport::BenchReport(const BenchOptions& options, const Machine& machine)
    : options_(options), machine_(machine) {
  for (unsigned communicator = 0; communicator < options.plan.communicators; ++communicator) {
    bounds_.emplace_back(machine, options.plan.kind,
                         options.plan.members(communicator, options.run.machine.ranks));
  }
}

std::string BenchReport::heading() const {
  const Plan& plan = options_.plan;
  std::string text = fmt::format("# weir bench {}", pattern(plan.kind).name);
  if (plan.kind != Kind::barrier) text += fmt::format(", {}", name(plan.type));
  if (pattern(plan.kind).reduces()) text += fmt::format(" {}", name(plan.op));
  text += fmt::format(", --collectives {}\n# {}\n", options_.run.collectives, machine_.description());
  text += plan.kind == Kind::pingpong
              ? "# Simulated time, one way: half a round trip between the first rank and the last.\n"
              : "# Simulated time, from a common start to the last rank's finish.\n";
  if (plan.skew_nanoseconds > 0) {
    text += fmt::format(
        "# Each rank arrives late by a time drawn evenly from 0 to {}; After last counts from the latest.\n",
        readable_time(std::chrono::nanoseconds(plan.skew_nanoseconds)));
  }
  if (plan.shows_spread)
    text += fmt::format("# The mean, the median and the 99th percentile of {} calls.\n", plan.iterations);
  text +=
      "# The bound is computed, not simulated: wire latency, plus the busiest link's bytes at link rate.\n";
  text += "# Size (B)";
  for (const Column& column : columns(plan)) text += fmt::format("  {}", column.title);
  return text + (plan.kind == Kind::pingpong ? "\n" : "  Path    Algorithm\n");
}

std::string BenchReport::line(const bench::Measurement& measurement) const {
  const Json values = row(measurement);
  std::string text = fmt::format("{:<10}", values["bytes"].get<std::uint64_t>());
  for (const Column& column : columns(options_.plan)) {
    text += fmt::format("  {:{}.{}f}", values[column.member].get<double>() * column.scale,
                        column.title.size(), column.decimals);
  }
  const std::string alone = path_text(measurement.alone), beside = path_text(measurement.beside);
  if (!alone.empty()) text += "  " + alone;
  if (!beside.empty() && beside != alone) text += ", then " + beside;
  return text + "\n";
}

Json BenchReport::row(const bench::Measurement& measurement) const {
  const Plan& plan = options_.plan;
  const bench::Timing &alone = measurement.alone, &beside = measurement.beside;
  const std::size_t members = plan.members(measurement.communicator, options_.run.machine.ranks).size();
  const bench::Layout layout(plan, measurement.size, members);
  const Bound& bound = bounds_.at(measurement.communicator);
  const double mean = alone.whole.mean();
  const double rate = static_cast<double>(bound.busiest_link_bytes(layout)) / mean;
  Json values{{"bytes", layout.bytes()}, {"iterations", alone.whole.values.size()}};
  values.update(figures_of(plan, "", alone.whole));
  if (plan.skew_nanoseconds > 0) values.update(figures_of(plan, "after_last_", alone.after_last));
  values.update({{"bound_seconds", bound.seconds(layout)},
                 {"bytes_per_second", rate},
                 {"link_share", rate / platform::link_rate(machine_.platform)},
                 {"path", alone.path},
                 {"algorithm", alone.algorithm},
                 {"reason", alone.reason}});
  if (plan.communicators > 1) {
    values["communicator"] = measurement.communicator;
    values.update(figures_of(plan, "together_", beside.whole));
    values.update({{"share_of_rate_alone", mean / beside.whole.mean()},
                   {"together_path", beside.path},
                   {"together_algorithm", beside.algorithm},
                   {"together_reason", beside.reason}});
  }
  if (plan.overlap) {
    const double overhead = beside.whole.mean() - measurement.sleep_seconds;
    values.update(figures_of(plan, "overlapped_", beside.whole));
    values.update({{"sleep_seconds", measurement.sleep_seconds},
                   {"host_overhead_seconds", overhead},
                   {"start_call_seconds", beside.start_call.mean()},
                   {"overlap", std::max(0.0, 1 - overhead / mean)}});
  }
  return values;
}

Json BenchReport::json(const std::vector<bench::Measurement>& measurements, bool complete) const {
  const Plan& plan = options_.plan;
  Json all{{"format", 1},
           {"benchmark", pattern(plan.kind).name},
           {"complete", complete},
           {"ranks", options_.run.machine.ranks},
           {"collectives_mode", options_.run.collectives},
           {"rows", Json::array()}};
  if (plan.kind != Kind::barrier) all["type"] = name(plan.type);
  if (pattern(plan.kind).reduces()) all["op"] = name(plan.op);
  if (plan.skew_nanoseconds > 0) {
    all.update(
        {{"skew_seconds", seconds(std::chrono::nanoseconds(plan.skew_nanoseconds))}, {"seed", plan.seed}});
  }
  for (const bench::Measurement& measurement : measurements) all["rows"].push_back(row(measurement));
  all.update(machine_.json());
  return all;
}

}  // namespace weir::cli
