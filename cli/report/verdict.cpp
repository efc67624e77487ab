#include "cli/report/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/report/shares.hpp"
#include "cli/results_folder.hpp"
#include "rtl-sim/platform/ranges.hpp"

namespace weir::report {
namespace {

using cli::Estimate;
using plot::Unit;

Outcome outcome_of(const Estimate& gain) {
  if (gain.interval && gain.interval->low <= 1 && gain.interval->high >= 1) return Outcome::not_shown;
  if (std::abs(gain.value - 1) < least_difference) return Outcome::even;
  return gain.value > 1 ? Outcome::gain : Outcome::loss;
}

std::string headline(Outcome outcome, const Estimate& gain, const Run& subject, const Run& reference) {
  const std::string speed = as_fast(gain);
  if (!subject.may_offload() || reference.may_offload()) {
    return fmt::format("Mode {} runs {}{}. {} of them offloads.", subject.mode,
                       as_fast(gain, "mode " + reference.mode),
                       outcome == Outcome::not_shown ? ", which shows no difference" : "",
                       subject.may_offload() ? "Each" : "Neither");
  }
  if (subject.calls_on("switch") == 0)
    return fmt::format("Nothing was offloaded. In mode {} the program runs {}.", subject.mode, speed);
  const std::string who = subject.is_sharp() ? "Offload within SHArP's limits" : "Offload";
  switch (outcome) {
    case Outcome::gain:
      return fmt::format("{} pays: the program runs {}, in {} less time.", who, speed,
                         percent(1 - 1 / gain.value));
    case Outcome::loss:
      return fmt::format("{} loses: the program runs {}, in {} more time.", who, speed,
                         percent(1 / gain.value - 1));
    case Outcome::even:
      return fmt::format("{} makes no real difference: the program runs {}.", who, speed);
    default:
      return fmt::format("{} shows neither gain nor loss: the program runs {}.", who, speed);
  }
}

Figure time_figure(const std::string& name, const Run& run) {
  return {name, "Simulated time, " + run.mode, Unit::seconds, cli::estimate_mean(run.samples)};
}

// `gain` is that of the mode that is judged, if that is not `run`'s.
void add_ceiling(Verdict& verdict, const Run& run, const std::optional<Estimate>& gain) {
  const std::optional<double> ceiling = ceiling_of(run);
  if (!ceiling) return;
  const double free = *run.free_seconds();
  if (!std::isfinite(*ceiling)) {
    verdict.findings.push_back({"No ceiling.", "The run does nothing but collectives."});
    return;
  }
  verdict.figures.push_back({"ceiling", "Ceiling: gain with free collectives", Unit::factor, {*ceiling}});
  std::string text =
      fmt::format("If collectives took no time at all, mode {} would need {} in place of {}{}. ", run.mode,
                  time_of(free), time_of(run.seconds), run.samples.size() > 1 ? " in its first run" : "");
  const bool is_passed = gain && gain->value > *ceiling;
  text += is_passed ? "The gain is above it: the ceiling is of that run alone, and leaves out that other "
                      "messages would meet less traffic."
                    : "No offload can do better.";
  if (gain && !gain->interval && gain->value > 1 && !is_passed) {
    text += fmt::format(" Mode {} saves {} of that difference.", verdict.mode,
                        percent((1 - 1 / gain->value) / (1 - 1 / *ceiling)));
  }
  verdict.findings.push_back({fmt::format("The ceiling is {}.", times(*ceiling)), text});
}

void add_sharp_gains(Verdict& verdict, const Results& results, const Run& subject) {
  std::vector<std::string> gains;
  for (const Run& other : results.runs) {
    if (!other.is_sharp() || &other == &subject) continue;
    if (other.mode == "sharp1" && results.finished("sharp2") == nullptr) continue;
    const std::optional<Estimate> gain = gain_of(subject, other);
    if (!gain) continue;
    gains.push_back(as_fast(*gain, other.mode));
    if (other.mode != verdict.over)
      verdict.figures.push_back({"gain_over_" + other.mode, "Gain over " + other.mode, Unit::factor, *gain});
  }
  if (gains.empty()) return;
  verdict.findings.push_back({"Against SHArP's limits on Weir's links,",
                              fmt::format("mode {} runs {}.", subject.mode, in_words(gains))});
}

// A program that makes few calls may lose for this reason alone.
void add_cause_of_loss(Verdict& verdict, const Run& subject, const Run& reference) {
  if (!subject.profile || !reference.profile || subject.calls_on("switch") == 0) return;
  const Shares with(subject), without(reference);
  const double after = with.in_switches + with.on_hosts, before = without.in_switches + without.on_hosts;
  if (after <= before) return;
  verdict.findings.push_back(
      {"Collectives got slower.",
       fmt::format(
           "Their transfer takes {}, against {} in mode {}. A communicator's first offloaded call also "
           "sets up its tree in the switches, which only many calls repay. To see how much that matters, "
           "make the set-up nearly free:",
           time_of(after), time_of(before), reference.mode),
       shell_words(
           {"--set", "manager.latency=" + subject.key("switch.cycle"), "--set", "manager.write_time=0ns"})});
}

void judge_comparison(Verdict& verdict, const Results& results, const Run& subject, const Run& reference) {
  verdict.over = reference.mode;
  const std::optional<Estimate> gain = gain_of(subject, reference);
  verdict.headline = "There is no gain to give: a mode took no simulated time.";
  if (gain) {
    verdict.outcome = outcome_of(*gain);
    verdict.headline = headline(verdict.outcome, *gain, subject, reference);
    verdict.figures.push_back(
        {"gain", fmt::format("Gain of {} over {}", subject.mode, reference.mode), Unit::factor, *gain});
  }
  add_ceiling(verdict, reference, gain);
  verdict.figures.push_back(time_figure("reference_seconds", reference));
  verdict.figures.push_back(time_figure("simulated_seconds", subject));
  add_sharp_gains(verdict, results, subject);
  if (verdict.outcome == Outcome::loss) add_cause_of_loss(verdict, subject, reference);
}

Finding next_step(const Run& run) {
  std::vector<std::string> words{"weir", "compare", "--out", "compared"};
  if (std::filesystem::exists(run.folder / cli::recording_file)) {
    words.insert(words.end(), {"--replay", run.folder});
  } else {
    words.insert(words.end(),
                 {"-n", std::to_string(run.ranks), "--platform", run.folder / cli::summary_file});
    if (run.ranks_per_host > 1) words.insert(words.end(), {"--ppn", std::to_string(run.ranks_per_host)});
    if (run.placement_option != "packed") words.insert(words.end(), {"--placement", run.placement_option});
    if (run.seed != "1") words.insert(words.end(), {"--seed", run.seed});
    if (!run.background.empty()) words.insert(words.end(), {"--background", run.background});
    if (!run.charges_compute) words.insert(words.end(), {"--compute", "none"});
    words.insert(words.end(), run.command.begin(), run.command.end());
  }
  return {"What does offload gain?",
          "One run cannot tell. Run the program with and without offload:", shell_words(words)};
}

void judge_run(Verdict& verdict, const Run& run) {
  const double offloaded = run.calls_on("switch"), calls = offloaded + run.calls_on("host");
  const std::optional<double> ceiling = ceiling_of(run);
  const bool has_ceiling = ceiling && std::isfinite(*ceiling);
  if (calls == 0) {
    verdict.headline = "Offload cannot pay: the program called no collective.";
  } else if (offloaded == 0) {
    verdict.headline =
        has_ceiling ? fmt::format("Nothing was offloaded. Offload could gain at most {}.", times(*ceiling))
                    : "Nothing was offloaded.";
  } else {
    verdict.headline =
        fmt::format("The switches ran {} of {}.", count_of(offloaded), count_of(calls, "collective call"));
    if (has_ceiling)
      verdict.headline += fmt::format(" Faster ones could gain at most {} more.", times(*ceiling));
  }
  verdict.figures.push_back(time_figure("simulated_seconds", run));
  if (calls > 0) add_ceiling(verdict, run, std::nullopt);
}

}  // namespace

Verdict verdict_on_program(const Results& results) {
  const Contest contest(results);
  const Run& subject = contest.subject != nullptr ? *contest.subject : results.runs.at(0);
  Verdict verdict{.mode = subject.mode};
  if (contest.reference != nullptr) {
    judge_comparison(verdict, results, subject, *contest.reference);
  } else {
    judge_run(verdict, subject);
  }
  if (const double calls = subject.calls_on("switch") + subject.calls_on("host"); calls > 0) {
    verdict.figures.push_back(
        {"offloaded_share", "Collective calls offloaded", Unit::share, {subject.calls_on("switch") / calls}});
  }
  std::ranges::copy(obstacles(subject), std::back_inserter(verdict.findings));
  if (results.kind == Kind::run && !subject.collectives.empty())
    verdict.findings.push_back(next_step(subject));
  verdict.cautions = cautions(results);
  return verdict;
}

Verdict verdict_on_failure(const Results& results) {
  Verdict verdict{Outcome::incomplete,
                  fmt::format("No verdict: the {} ended early, with status {}.",
                              results.kind == Kind::compare ? "comparison" : "run", results.exit_status)};
  if (!results.cause.empty()) verdict.findings.push_back({"The cause:", results.cause});
  for (const Run& run : results.runs) {
    const bool has_failed = run.exit_status != 0;
    verdict.figures.push_back({run.mode + "_seconds",
                               fmt::format("Simulated time{}, {}", has_failed ? " until then" : "", run.mode),
                               Unit::seconds,
                               {run.seconds}});
    if (!has_failed || !run.profile) continue;
    for (const Unfinished& each : run.profile->unfinished) {
      verdict.findings.push_back(
          {fmt::format("Still in {}:", each.call),
           fmt::format("rank{} {}.", each.ranks.size() == 1 ? "" : "s", as_ranges(each.ranks))});
    }
  }
  verdict.cautions = {
      {"The figures cover only what ran.", "They are simulated, and give no gain and no ceiling."}};
  return verdict;
}

}  // namespace weir::report
