#include "cli/summary.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/operators.hpp"
#include "cli/profile/profiler.hpp"
#include "hw/operators/codes.hpp"
#include "rtl-sim/design/design.hpp"
#include "rtl-sim/fabric/switch_use.hpp"
#include "rtl-sim/platform/quantities.hpp"

namespace weir::cli {
namespace {

constexpr unsigned summary_format = 1;

using Lines = std::vector<std::string>;

std::string calls(const launch::CollectiveRow& row) {
  const std::string how = row.path == "switch" || row.algorithm.empty() ? "" : " by " + row.algorithm;
  return fmt::format("{}{} ({} call{}, {})", row.name, how, row.calls, row.calls == 1 ? "" : "s",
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

// Empty unless the replay has diverged.
std::string divergence(const launch::Outcome& outcome) {
  const launch::ReplayFit& fit = outcome.replay;
  if (fit.diverged_ranks > 1) return fmt::format("{} ({} ranks in all)", fit.divergence, fit.diverged_ranks);
  if (fit.diverged_ranks == 1 || fit.misfit <= outcome.simulated / 100) return fit.divergence;
  return fmt::format("a rank's work between its polls differs from the recording by {}",
                     readable_time(fit.misfit));
}

void describe_replay(const Summary& summary, Lines& lines) {
  const launch::Outcome& outcome = summary.outcome;
  const std::string from = summary.options.replay, cause = divergence(outcome);
  if (cause.empty()) {
    lines.push_back(fmt::format("compute: {} replayed from '{}'; the program made the recorded calls{}",
                                readable_time(outcome.compute), from,
                                outcome.replay.is_realigned ? ", but polled more or less often" : ""));
  } else {
    lines.push_back(fmt::format("the replay DIVERGED from '{}': {}", from, cause));
    lines.push_back(fmt::format("compute: {}, {}", readable_time(outcome.compute),
                                outcome.replay.diverged_ranks > 0
                                    ? "measured anew from where a rank diverged"
                                    : "as recorded, which does not fit this run"));
  }
}

Json replay_json(const Summary& summary) {
  if (summary.options.replay.empty()) return nullptr;
  const std::string cause = divergence(summary.outcome);
  const char* const fit = summary.outcome.replay.is_realigned ? "realigned" : "exact";
  return {
      {"from", summary.options.replay.string()}, {"fit", cause.empty() ? fit : "diverged"}, {"cause", cause}};
}

Json profile_json(const profile::Profiler* profiler) {
  if (profiler == nullptr || !profiler->overview()) return nullptr;
  const profile::Overview& overview = *profiler->overview();
  Json kinds = Json::object();
  for (const auto& [kind, split] : overview.by_kind) {
    kinds[kind] = {{"waiting_seconds", split.waiting_seconds}, {"transfer_seconds", split.transfer_seconds}};
  }
  return {{"free_collectives_seconds",
           overview.if_collectives_free ? Json(seconds(*overview.if_collectives_free)) : Json()},
          {"mean_rank", kinds}};
}

Json background_json(const Summary& summary) {
  Json flows = Json::array();
  for (const sim::Progress& flow : summary.outcome.fabric.background) {
    flows.push_back({{"delivered_bytes", flow.delivered_bytes},
                     {"finish_seconds", flow.finish ? Json(seconds(*flow.finish)) : Json()}});
  }
  return flows;
}

void describe_background(const std::vector<sim::Progress>& flows, Lines& lines) {
  if (flows.empty()) return;
  std::uint64_t finished = 0, bytes = 0;
  for (const sim::Progress& flow : flows) {
    finished += flow.finish ? 1 : 0;
    bytes += flow.delivered_bytes;
  }
  lines.push_back(fmt::format("background: {} of {} flows finished, and {} arrived", finished, flows.size(),
                              readable_size(bytes)));
}

void describe_time(const Summary& summary, Lines& lines) {
  const launch::Outcome& outcome = summary.outcome;
  if (!summary.options.replay.empty()) {
    describe_replay(summary, lines);
  } else if (summary.options.job.compute == launch::Compute::measured) {
    lines.push_back(
        fmt::format("compute: {} measured, which varies from run to run; {} in bursts too short to "
                    "measure counted as zero",
                    readable_time(outcome.compute), readable_time(outcome.too_short_compute)));
  }
  if (!summary.options.job.debugging.wrapper.empty() && outcome.compute > Picoseconds{}) {
    lines.emplace_back("that compute includes what the wrapper adds; --compute none leaves it out");
  }
  if (outcome.noise > Picoseconds{}) {
    lines.push_back(fmt::format("noise: detours held a rank's work up by {}", readable_time(outcome.noise)));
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

Json reductions_json(const Platform& platform) {
  Json rows = Json::array();
  for (const auto& [op, type] : sim::switch_use().reductions) {
    if (hw::is_custom(op)) {
      rows.push_back({{"operator", platform.design().custom.at(hw::place_of(op)).name}, {"type", "custom"}});
    } else {
      rows.push_back({{"operator", hw::name(op)}, {"type", hw::name(type)}});
    }
  }
  return rows;
}

}  // namespace

std::string Summary::text() const {
  Lines lines{fmt::format("{} of simulated time, in {:.2f} s of wall-clock time ({})",
                          readable_time(outcome.simulated), wall_seconds, machine.description())};
  describe_collectives(outcome.collectives, lines);
  describe_time(*this, lines);
  if (outcome.fabric.replays != 0)
    lines.push_back(fmt::format("link errors: {} of {} packets were sent again", outcome.fabric.replays,
                                outcome.fabric.packets));
  describe_background(outcome.fabric.background, lines);
  if (!machine.platform.is_checked_against_rtl())
    lines.emplace_back(
        "this switch's shape has not been checked against RTL; --engine check does so if the RTL has it");
  std::istringstream cause(outcome.cause.empty() ? outcome.warning : "ended early: " + outcome.cause);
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
           {"ranks_per_host", options.machine.ranks_per_host},
           {"engine", engine_names.at(static_cast<std::size_t>(machine.platform.run.engine))},
           {"shape_checked_against_rtl", machine.platform.is_checked_against_rtl()},
           {"collectives_mode", options.collectives},
           {"compute_mode", options.job.compute == launch::Compute::measured ? "measured" : "none"},
           {"mpi", launch::mpi_names.at(static_cast<std::size_t>(options.job.mpi))},
           {"wrapper", options.job.debugging.wrapper},
           {"host_operators", host_operators(options)},
           {"placement", options.machine.placement},
           {"background", options.machine.background},
           {"background_flows", background_json(*this)},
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
           {"noise_seconds", seconds(outcome.noise)},
           {"replay", replay_json(*this)},
           {"profile", profile_json(profiler.get())},
           {"collectives", collectives},
           {"fabric",
            {{"packets", outcome.fabric.packets},
             {"flits", outcome.fabric.flits},
             {"control_packets", outcome.fabric.control_packets},
             {"replays", outcome.fabric.replays},
             {"switch_cycles", outcome.fabric.switch_cycles},
             {"groups_installed", outcome.fabric.groups_installed},
             {"groups_left", outcome.fabric.groups_left},
             {"take_overs", outcome.fabric.take_overs},
             {"group_entries", sim::switch_use().entries},
             {"reductions", reductions_json(machine.platform)}}}};
  all.update(machine.json());
  return all;
}

}  // namespace weir::cli
