// The parts of a verdict that say why not more, and how far to trust it.
#include <fmt/core.h>

#include <algorithm>

#include "cli/report/remedies.hpp"
#include "cli/report/shares.hpp"
#include "cli/report/verdict.hpp"

namespace weir::report {
namespace {

constexpr double least_share = 0.03;  // of the run, for an obstacle to be worth a mention
constexpr std::size_t most_obstacles = 4;

struct Obstacle {
  double seconds;
  std::string what, text, command;
};

// Where most of one kind of time was spent, as in "allreduce on row (8 ranks)".
std::string worst_place(const Run& run, const std::function<double(const Calls&)>& seconds) {
  std::map<std::string, double> places;
  for (const Calls& calls : run.profile->calls) {
    const bool has_place = calls.family.size > 0 && calls.kind != "other";
    places[has_place ? calls.operation + " on " + calls.family.label() : calls.operation] += seconds(calls);
  }
  const auto worst = std::ranges::max_element(places, {}, [](const auto& place) { return place.second; });
  return worst == places.end() ? "" : fmt::format(" The largest part is in {}.", worst->first);
}

std::vector<Obstacle> all_obstacles(const Run& run) {
  const Shares shares(run);
  std::vector<Obstacle> all{
      {shares.compute, "Compute", "No network shortens it. On faster hosts, offload would count for more."},
      {shares.waiting, "Waiting for late ranks",
       "No call can end before the ranks that it needs have come; spread the work more evenly." +
           worst_place(run, [](const Calls& calls) { return calls.waiting; })},
      {shares.messages, "Transfer outside collectives",
       "Switches do not speed up messages between two ranks, or MPI's own set-up." +
           worst_place(run, [](const Calls& calls) { return calls.is_collective() ? 0 : calls.transfer; })},
      {shares.in_switches, "Transfer in offloaded collectives",
       "Their bytes must still cross the links and the NICs." +
           worst_place(run, [](const Calls& calls) { return calls.path == "switch" ? calls.transfer : 0; })},
      {shares.rest, "Sleep and idle time", "Ranks slept, met noise, or had finished before the last."}};
  for (const Fallback& fallback : fallbacks_of(run)) {
    const Remedy remedy = remedy_for(fallback.reason, run);
    all.push_back({fallback.transfer,
                   fmt::format("Transfer in {} on the hosts", in_words(fallback.collectives, 3)),
                   fmt::format("The reason: {}. {}", fallback.reason, remedy.advice), remedy.setting});
  }
  return all;
}

Finding on_method(const Results& results) {
  const Run& first = results.runs.at(0);
  if (!first.charges_compute) {
    return {"No compute was charged.",
            "These are the times of communication alone. A program that also computes gains less."};
  }
  if (results.method == "repeats") {
    return {
        fmt::format("Each mode ran {}.", count_of(first.samples.size(), "time")),
        fmt::format("One recording of compute did not fit all modes: {}. Times and gains are means with 95% "
                    "intervals; all else is of each mode's first run.",
                    results.why_repeated)};
  }
  return {"Compute was measured on the machine that ran the simulation.",
          results.method == "replay"
              ? "Every mode was charged the same recording, so its noise is not in the gain."
              : "It varies from run to run."};
}

void add_flaws(const Run& run, std::vector<Finding>& found) {
  if (!run.is_deterministic) {
    found.push_back({fmt::format("Mode {} may not repeat.", run.mode),
                     "A rank that was blocked outside Weir was passed over."});
  }
  if (run.stretched_polling_seconds > run.seconds / 100) {
    found.push_back(
        {fmt::format("Mode {} may be up to {} too long.", run.mode, time_of(run.stretched_polling_seconds)),
         "So much was skipped in loops of empty polls that no event ended."});
  }
}

}  // namespace

std::vector<Finding> obstacles(const Run& run) {
  if (!run.profile || run.seconds <= 0) return {};
  std::vector<Obstacle> all = all_obstacles(run);
  std::ranges::stable_sort(all, std::greater(), &Obstacle::seconds);
  std::vector<Finding> found;
  for (const Obstacle& each : all) {
    if (each.seconds < least_share * run.seconds || found.size() == most_obstacles) break;
    const std::string share = percent(each.seconds / run.seconds);
    found.push_back({found.empty() ? fmt::format("Why not more? {} takes {} of the time in mode {}.",
                                                 each.what, share, run.mode)
                                   : fmt::format("{} takes {}.", each.what, share),
                     each.text, each.command});
  }
  return found;
}

Finding caution_on_mpich() {
  return {"The gain is over MPICH's own algorithms.",
          "Better algorithms on the hosts may give part of it; mode host shows how much."};
}

Finding caution_on_sharp() {
  return {"A sharp mode is SHArP's published limits on Weir's links.",
          "It is no measurement of SHArP. sharp1 also adds fitted latency, so read a gain over it beside the "
          "gain "
          "over sharp2."};
}

std::vector<Finding> cautions(const Results& results) {
  double wall_seconds = 0;
  for (const Run& run : results.runs) wall_seconds += run.wall_seconds;
  std::vector<Finding> found{
      {"All times are simulated, and none is a measurement of hardware.",
       fmt::format("Simulating {} took {} of wall-clock time.",
                   results.runs.size() == 1 ? "the run" : "each mode once", time_of(wall_seconds))}};
  if (results.kind == Kind::compare || results.kind == Kind::run) {
    found.push_back(on_method(results));
    for (const Run& run : results.runs) {
      add_flaws(run, found);
      if (run.profile) continue;
      found.push_back({fmt::format("Mode {} has no ceiling and no split of its time.", run.mode),
                       run.why_no_profile + ". Run it again with --out to get them."});
    }
  }
  if (const Contest contest(results);
      contest.reference != nullptr && contest.reference->mode == "mpich" && contest.subject->may_offload()) {
    found.push_back(caution_on_mpich());
  }
  if (std::ranges::any_of(results.runs, &Run::is_sharp)) found.push_back(caution_on_sharp());
  if (!results.runs.at(0).has_rtl)
    found.push_back(
        {"This is none of the named switches,", "so its model has not been checked against RTL."});
  return found;
}

}  // namespace weir::report
