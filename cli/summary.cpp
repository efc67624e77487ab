#include "cli/summary.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "rtl-sim/platform/quantities.hpp"

namespace weir::cli {
namespace {

constexpr unsigned summary_format = 1;

using Lines = std::vector<std::string>;

std::string calls(const launch::CollectiveRow& row) {
  return fmt::format("{} ({} call{}, {})", row.name, row.calls, row.calls == 1 ? "" : "s",
                     readable_time(row.time));
}

void describe_collectives(const std::vector<launch::CollectiveRow>& rows, Lines& lines) {
  Lines offloaded;
  std::map<std::string, Lines> by_reason;
  for (const launch::CollectiveRow& row : rows) {
    (row.path == "switch" ? offloaded : by_reason[row.reason]).push_back(calls(row));
  }
  if (offloaded.empty()) offloaded.emplace_back("nothing");
  lines.push_back(fmt::format("offloaded to the switches: {}", fmt::join(offloaded, ", ")));
  for (const auto& [reason, names] : by_reason) {
    lines.push_back(fmt::format("on the hosts: {}; reason: {}", fmt::join(names, ", "), reason));
  }
}

void describe_time(const Summary& summary, Lines& lines) {
  const launch::Outcome& outcome = summary.outcome;
  if (summary.options.job.compute == launch::Compute::measured) {
    lines.push_back(
        fmt::format("compute: {} measured, which varies from run to run; {} in bursts too short to "
                    "measure counted as zero",
                    readable_time(outcome.compute), readable_time(outcome.too_short_compute)));
  }
  if (outcome.stretched_polling > outcome.simulated / 100) {
    lines.push_back(
        fmt::format("polling: {} was skipped in loops of empty polls that no event ended; unless "
                    "they waited for a clock, the simulated time may be too long by that much",
                    readable_time(outcome.stretched_polling)));
  }
  if (!outcome.deterministic) {
    lines.emplace_back("not deterministic: a rank that was blocked outside Weir was passed over");
  }
}

}  // namespace

std::string Summary::text() const {
  Lines lines{fmt::format("{} of simulated time, in {:.2f} s of wall-clock time ({})",
                          readable_time(outcome.simulated), wall_seconds, machine.description())};
  describe_collectives(outcome.collectives, lines);
  describe_time(*this, lines);
  if (!machine.platform.has_rtl())
    lines.emplace_back("no RTL has this switch's shape, so it has not been checked against RTL");
  std::istringstream cause(outcome.cause.empty() ? "" : "ended early: " + outcome.cause);
  for (std::string line; std::getline(cause, line);) lines.push_back(line);
  return fmt::format("weir: {}\n", fmt::join(lines, "\nweir: "));
}

Json Summary::json() const {
  Json collectives = Json::array();
  for (const launch::CollectiveRow& row : outcome.collectives) {
    collectives.push_back({{"name", row.name},
                           {"path", row.path},
                           {"algorithm", row.algorithm},
                           {"reason", row.reason},
                           {"calls", row.calls},
                           {"bytes", row.bytes},
                           {"seconds", seconds(row.time)}});
  }
  Json all{{"format", summary_format},
           {"version", WEIR_VERSION},
           {"command", options.job.command},
           {"ranks", options.machine.ranks},
           {"engine", engine_names.at(static_cast<std::size_t>(machine.platform.run.engine))},
           {"shape_checked_against_rtl", machine.platform.has_rtl()},
           {"collectives_mode", options.collectives},
           {"compute_mode", options.job.compute == launch::Compute::measured ? "measured" : "none"},
           {"placement", options.machine.placement},
           {"seed", options.machine.seed},
           {"exit_status", outcome.exit_status},
           {"cause", outcome.cause},
           {"simulated_seconds", seconds(outcome.simulated)},
           {"wall_seconds", wall_seconds},
           {"deterministic", outcome.deterministic},
           {"compute_seconds", seconds(outcome.compute)},
           {"too_short_compute_seconds", seconds(outcome.too_short_compute)},
           {"skipped_polling_seconds", seconds(outcome.skipped_polling)},
           {"stretched_polling_seconds", seconds(outcome.stretched_polling)},
           {"collectives", collectives},
           {"fabric",
            {{"packets", outcome.fabric.packets},
             {"switch_cycles", outcome.fabric.switch_cycles},
             {"groups_installed", outcome.fabric.groups_installed},
             {"groups_left", outcome.fabric.groups_left},
             {"take_overs", outcome.fabric.take_overs}}}};
  all.update(machine.json());
  return all;
}

}  // namespace weir::cli
