#include "cli/launch/job.hpp"

#include "cli/launch/debugger.hpp"
#include "cli/launch/mpi_choice.hpp"
#include "cli/launch/resources.hpp"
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

// A rank may have overwritten it with a byte that is no bool.
bool is_set(const bool& flag) { return reinterpret_cast<const unsigned char&>(flag) != 0; }

void add_replay(ReplayFit& fit, Rank rank, const abi::ReplayReport& report) {
  fit.is_realigned = fit.is_realigned || is_set(report.is_realigned);
  keep_largest(fit.misfit, report.misfit);
  if (is_set(report.has_diverged) && fit.diverged_ranks++ == 0) {
    fit.divergence = "rank " + std::to_string(rank) + ": " + std::string(report.divergence.view());
  }
}

// The slots outlive the ranks, so a run that crashed has its figures too.
Outcome gather_outcome(const Ending& ending, const sim::Channel& channel) {
  Outcome outcome{ending.exit_status, ending.cause};
  for (Rank rank = 0; rank < channel.ranks(); ++rank) {
    const abi::Slot& slot = channel.slot(rank);
    keep_largest(outcome.simulated, std::min(slot.account.clock.load(), abi::end_of_time));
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

// Several ranks that never met the network have figures that only look like a simulation's. One rank alone
// has no use for it.
void check_attachment(const Job& job, const sim::Channel& channel, Outcome& outcome) {
  constexpr int refused = 2;
  if (job.mpi == Mpi::none || outcome.exit_status != 0 || job.debugging.rank) return;
  for (Rank rank = 0; rank < channel.ranks(); ++rank) {
    if (channel.slot(rank).pid != 0) return;
  }
  (channel.ranks() == 1 ? outcome.warning : outcome.cause) = no_attachment_remedy(job.mpi);
  if (channel.ranks() > 1) outcome.exit_status = refused;
}

}  // namespace

Outcome run_job(const Job& job, const Platform& platform, const manager::Network& network) {
  const Rank ranks = network.placement.size();
  if (ranks == 0 || ranks > max_ranks) {
    throw std::invalid_argument("a run has 1 to " + std::to_string(max_ranks) + " ranks");
  }
  sim::Keeper::check(platform);
  const sim::ClockOptions clocks{job.compute == Compute::measured, job.journal != nullptr, job.seed,
                                 job.recording};
  require_room(ranks, sim::Channel::size_for(ranks, clocks),
               platform.run.engine == Engine::fast ? 0 : network.switches.size() * platform.shape().ports);
  const sim::Channel channel(platform, ranks, network.ranks_per_host, clocks);
  Signals signals;
  if (job.debugging.rank) signals.leave_ctrl_c_alone();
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
  sim::Keeper keeper(
      channel, platform, network,
      {.links = job.journal != nullptr, .packet_log = job.packet_log, .recorders = job.recorders},
      {job.debugging.stop_after.value_or(abi::never),
       [&](pid_t process) { return processes.is_of_the_run(process); }});
  watch.reset();

  std::optional<JournalReader> journal;
  if (job.journal != nullptr) journal.emplace(channel, *job.journal);
  Supervisor supervisor(job, platform, channel, signals, processes, keeper, journal ? &*journal : nullptr,
                        std::move(pmi_sockets));
  const Ending ending = supervisor.run();
  if (job.debugging.rank)
    hand_over_to_debugger(*job.debugging.rank, ending.cause, channel, processes, signals);
  processes.kill_all();  // while their sockets are open, or each would complain of PMI

  Outcome outcome = gather_outcome(ending, channel);
  check_attachment(job, channel, outcome);
  outcome.simulated = std::max(outcome.simulated, ending.reached);
  outcome.deterministic = keeper.is_deterministic();
  outcome.fabric = keeper.counters();
  if (journal) journal->finish(outcome.simulated);
  return outcome;
}

}  // namespace weir::launch
