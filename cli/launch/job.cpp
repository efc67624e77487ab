#include "cli/launch/job.hpp"

#include "cli/launch/supervisor.hpp"

namespace weir::launch {
namespace {

template <class Figure>
void keep_largest(Figure& largest, Figure figure) {
  largest = std::max(largest, figure);
}

void add_tally(std::vector<CollectiveRow>& rows, const abi::CollectiveTally& tally) {
  auto row = std::ranges::find_if(rows, [&](const CollectiveRow& known) {
    return tally.name.view() == known.name && tally.path.view() == known.path &&
           tally.algorithm.view() == known.algorithm && tally.reason.view() == known.reason;
  });
  if (row == rows.end()) {
    row = rows.insert(row, {std::string(tally.name.view()), std::string(tally.path.view()),
                            std::string(tally.algorithm.view()), std::string(tally.reason.view())});
  }
  keep_largest(row->calls, tally.calls);
  keep_largest(row->bytes, tally.bytes);
  keep_largest(row->time, tally.time);
}

void add_replay(ReplayFit& fit, Rank rank, const abi::ReplayReport& report) {
  fit.is_realigned = fit.is_realigned || report.is_realigned;
  keep_largest(fit.misfit, report.misfit);
  if (report.has_diverged && fit.diverged_ranks++ == 0) {
    fit.divergence = "rank " + std::to_string(rank) + ": " + std::string(report.divergence.view());
  }
}

// The slots outlive the ranks, so a run that crashed has its figures too.
Outcome gather_outcome(const Ending& ending, const sim::Channel& channel) {
  Outcome outcome{ending.exit_status, ending.cause};
  for (Rank rank = 0; rank < channel.ranks(); ++rank) {
    const abi::Slot& slot = channel.slot(rank);
    keep_largest(outcome.simulated, slot.account.clock.load());
    keep_largest(outcome.compute, slot.account.compute);
    keep_largest(outcome.too_short_compute, slot.account.too_short_compute);
    keep_largest(outcome.skipped_polling, slot.account.skipped_polling);
    keep_largest(outcome.stretched_polling, slot.account.stretched_polling);
    keep_largest(outcome.noise, slot.account.noise);
    add_replay(outcome.replay, rank, slot.account.replay);
    const std::size_t used = std::min<std::size_t>(slot.tallies_used, slot.tallies.size());
    for (std::size_t i = 0; i < used; ++i) add_tally(outcome.collectives, slot.tallies[i]);
  }
  return outcome;
}

}  // namespace

Outcome run_job(const Job& job, const Platform& platform, const manager::Network& network) {
  const Rank ranks = network.placement.size();
  if (ranks == 0 || ranks > max_ranks) {
    throw std::invalid_argument("a run has 1 to " + std::to_string(max_ranks) + " ranks");
  }
  sim::Keeper::check(platform);
  const sim::Channel channel(
      platform, ranks, network.ranks_per_host,
      {job.compute == Compute::measured, job.journal != nullptr, job.seed, job.recording});
  Signals signals;
  Processes processes(job, channel, signals);

  // Before the fabric is built: a small process forks faster, and the ranks load meanwhile.
  std::vector<sim::Descriptor> pmi_sockets;
  while (pmi_sockets.size() < ranks) {
    if (const std::optional<int> signal = signals.interruption())
      return gather_outcome(interrupted_by(*signal), channel);
    pmi_sockets.push_back(processes.start_next());
  }

  std::optional<SignalWatch> watch(std::in_place, signals, [&](int signal) {
    processes.kill_all();
    const Outcome outcome = gather_outcome(interrupted_by(signal), channel);
    if (job.on_abandoned) job.on_abandoned(outcome);
    std::_Exit(outcome.exit_status);
  });
  sim::Keeper keeper(channel, platform, network, {.links = job.journal != nullptr});
  watch.reset();

  std::optional<JournalReader> journal;
  if (job.journal != nullptr) journal.emplace(channel, *job.journal);
  Supervisor supervisor(job, platform, channel, signals, processes, keeper, journal ? &*journal : nullptr,
                        std::move(pmi_sockets));
  const Ending ending = supervisor.run();
  processes.kill_all();  // while their sockets are open, or each would complain of PMI

  Outcome outcome = gather_outcome(ending, channel);
  outcome.deterministic = keeper.is_deterministic();
  outcome.fabric = keeper.counters();
  if (journal) journal->finish(outcome.simulated);
  return outcome;
}

}  // namespace weir::launch
