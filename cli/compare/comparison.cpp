#include "cli/compare/comparison.hpp"

#include "cli/compare/statistics.hpp"

namespace weir::cli {
namespace {

constexpr unsigned comparison_format = 1;
constexpr std::array<const char*, 3> method_names{"no compute", "replay", "repeats"};

Json interval_of(const Estimate& estimate) {
  return estimate.interval ? Json{estimate.interval->low, estimate.interval->high} : Json();
}

// Gains are over the first mode and over every SHArP-like one.
Json gains_of(const Comparison::Mode& mode, const std::vector<Comparison::Mode>& modes) {
  Json gains = Json::array();
  const auto sharp2 = std::ranges::find(modes, "sharp2", &Comparison::Mode::name);
  const bool has_sharp2 = sharp2 != modes.end() && !sharp2->seconds.empty();
  for (const Comparison::Mode& other : modes) {
    if (&other != &modes.front() && !other.name.starts_with("sharp")) continue;
    if (other.name == "sharp1" && !has_sharp2) continue;
    if (const std::optional<Estimate> gain = estimate_ratio(other.seconds, mode.seconds)) {
      gains.push_back({{"over", other.name}, {"speedup", gain->value}, {"interval", interval_of(*gain)}});
    }
  }
  return gains;
}

Json row_of(const Comparison::Mode& mode, const std::vector<Comparison::Mode>& modes) {
  std::uint64_t calls = 0, offloaded = 0;
  for (const Json& row : mode.summary.at("collectives")) {
    calls += row.at("calls").get<std::uint64_t>();
    if (row.at("path") == "switch") offloaded += row.at("calls").get<std::uint64_t>();
  }
  const Estimate time = estimate_mean(mode.seconds);
  return {{"mode", mode.name},
          {"simulated_seconds", time.value},
          {"interval_seconds", interval_of(time)},
          {"runs_seconds", mode.seconds},
          {"gains", gains_of(mode, modes)},
          {"compute_seconds", mode.summary.at("compute_seconds")},
          {"collective_calls", calls},
          {"offloaded_calls", offloaded},
          {"replay", mode.summary.at("replay")},
          {"profile", mode.summary.at("profile")}};
}

}  // namespace

Json Comparison::json() const {
  Json rows = Json::array();
  for (const Mode& mode : modes) {
    if (!mode.seconds.empty()) rows.push_back(row_of(mode, modes));
  }
  Json all{{"format", comparison_format},
           {"version", WEIR_VERSION},
           {"command", options.job.command},
           {"ranks", options.machine.ranks},
           {"seed", options.machine.seed},
           {"complete", exit_status == 0},
           {"exit_status", exit_status},
           {"cause", cause},
           {"method", method_names.at(static_cast<std::size_t>(method))},
           {"why_repeated", why_repeated},
           {"baseline", modes.front().name},
           {"modes", rows}};
  all.update(machine.json());
  return all;
}

}  // namespace weir::cli
