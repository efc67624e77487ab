#include "cli/bench_report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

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
  add({{plan.communicators > 1 || plan.overlap ? "Alone (us)" : "Latency (us)", "seconds", 1e6, 3},
       {"Bound (us)", "bound_seconds", 1e6, 3}});
  if (plan.overlap) {
    add({{"With sleep (us)", "overlapped_seconds", 1e6, 3},
         {"Overhead (us)", "host_overhead_seconds", 1e6, 3},
         {"Overlap (%)", "overlap", 100, 1}});
  } else if (plan.kind != Kind::barrier) {
    add({{"Rate (GB/s)", "bytes_per_second", 1e-9, 3}, {"Of link (%)", "link_share", 100, 1}});
  }
  if (plan.communicators > 1) {
    add({{"Together (us)", "together_seconds", 1e6, 3}, {"Of alone (%)", "share_of_rate_alone", 100, 1}});
  }
  return shown;
}

std::string path_text(const bench::Timing& timing) {
  return timing.reason.empty() ? timing.path : fmt::format("{} ({})", timing.path, timing.reason);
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
  text +=
      "# The bound is computed, not simulated: wire latency, plus the busiest link's bytes at link rate.\n";
  text += "# Size (B)";
  for (const Column& column : columns(plan)) text += fmt::format("  {}", column.title);
  return text + (plan.kind == Kind::pingpong ? "\n" : "  Path\n");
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
  const double rate = static_cast<double>(bound.busiest_link_bytes(layout)) / alone.seconds;
  Json values{{"bytes", layout.bytes()},  {"iterations", measurement.iterations},
              {"seconds", alone.seconds}, {"bound_seconds", bound.seconds(layout)},
              {"bytes_per_second", rate}, {"link_share", rate / platform::link_rate(machine_.platform)},
              {"path", alone.path},       {"reason", alone.reason}};
  if (plan.communicators > 1) {
    values.update({{"communicator", measurement.communicator},
                   {"together_seconds", beside.seconds},
                   {"share_of_rate_alone", alone.seconds / beside.seconds},
                   {"together_path", beside.path},
                   {"together_reason", beside.reason}});
  }
  if (plan.overlap) {
    const double overhead = beside.seconds - measurement.sleep_seconds;
    values.update({{"sleep_seconds", measurement.sleep_seconds},
                   {"overlapped_seconds", beside.seconds},
                   {"host_overhead_seconds", overhead},
                   {"start_call_seconds", beside.start_call_seconds},
                   {"overlap", std::max(0.0, 1 - overhead / alone.seconds)}});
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
  for (const bench::Measurement& measurement : measurements) all["rows"].push_back(row(measurement));
  all.update(machine_.json());
  return all;
}

}  // namespace weir::cli
