#include "cli/launch/supervisor.hpp"

#include <fmt/core.h>
#include <sys/epoll.h>
#include <sys/wait.h>

#include "cli/launch/mpi_choice.hpp"
#include "cli/launch/stuck_report.hpp"
#include "driver/clock/run_protocol.hpp"
#include "rtl-sim/platform/quantities.hpp"

namespace weir::launch {
namespace {

constexpr int failure = 1;
constexpr int refused = 2;
constexpr int out_of_time = 124;  // as from timeout(1)
constexpr int by_signal = 128;

// The longest that the keeper works, or that the loop sleeps, without looking around.
constexpr auto slice = 10ms;
constexpr auto progress_interval = 250ms;
constexpr auto audit_interval = 100ms;

// The sources of input that are not a rank's PMI socket.
constexpr std::uint32_t doorbell_source = max_ranks;
constexpr std::uint32_t signal_source = max_ranks + 1;

std::string name_of(int signal) {
  const char* abbreviation = sigabbrev_np(signal);
  if (abbreviation == nullptr) return fmt::format("signal {}", signal);
  return fmt::format("signal {} (SIG{})", signal, abbreviation);
}

}  // namespace

Ending interrupted_by(int signal) { return {by_signal + signal, "interrupted by " + name_of(signal)}; }

Supervisor::Supervisor(const Job& job, const Platform& platform, const sim::Channel& channel,
                       Signals& signals, Processes& processes, sim::Keeper& keeper, JournalReader* journal,
                       std::vector<sim::Descriptor> pmi_sockets)
    : job_(job),
      platform_(platform),
      channel_(channel),
      signals_(signals),
      processes_(processes),
      keeper_(keeper),
      journal_(journal),
      pmi_(std::move(pmi_sockets), channel.settings().ranks_per_host,
           {.enter_barrier = [this](Rank rank) { keeper_.enter_barrier(rank); },
            .release_barrier = [this] { keeper_.release_barrier(); },
            .abort = [this](Rank rank, int code) { handle_abort(rank, code); }}),
      absences_(channel, processes, keeper, platform.run.pass_over_after, job.debugging.rank),
      epoll_(sim::checked(epoll_create1(EPOLL_CLOEXEC), "epoll")),
      next_progress_(std::chrono::steady_clock::now() + progress_interval) {
  watch(channel.doorbell(), EPOLLIN | EPOLLET, doorbell_source);  // each ring is an edge, so it is never read
  watch(signals.descriptor(), EPOLLIN, signal_source);
  for (Rank rank = 0; rank < channel.ranks(); ++rank) watch(pmi_.socket(rank), EPOLLIN, rank);
}

void Supervisor::watch(int descriptor, std::uint32_t events, std::uint32_t source) {
  epoll_event event{events, {.u32 = source}};
  sim::checked(epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, descriptor, &event), "epoll");
}

Ending Supervisor::run() {
  try {
    handle_signals();  // those that came while the ranks were starting
    while (!ending_) step();
  } catch (const sim::RunError& error) {
    end({failure, error.what()});
  }
  if (late_failures_.empty()) return *ending_;
  const Ending& first = late_failures_.begin()->second;
  return ending_->cause.empty() ? first : Ending{ending_->exit_status, first.cause + '\n' + ending_->cause};
}

void Supervisor::step() {
  using Status = sim::Keeper::Status;
  const Status status = keeper_.advance(slice);
  if (std::chrono::steady_clock::now() >= next_audit_ || status == Status::idle) {
    keeper_.audit();
    next_audit_ = std::chrono::steady_clock::now() + audit_interval;
  }
  if (keeper_.is_at_stop()) {
    const Picoseconds stop = *job_.debugging.stop_after;
    return end_with_report(
        {out_of_time, fmt::format("stopped at {} by --stop-after", readable_time(stop)), stop});
  }
  if (status == Status::only_spinning) {
    return report_stuck(fmt::format("the ranks made {} empty polls with nothing in flight (run.stuck_polls)",
                                    platform_.run.stuck_polls));
  }
  if (status == Status::idle) {
    // A rank may have died in its sleep, or a wrapper may outlive the last program.
    handle_signals();
    if (!processes_.is_any_alive()) return end({});
    for (Rank rank = 0; rank < channel_.ranks(); ++rank) {
      if (keeper_.state(rank) != sim::Keeper::State::ended)
        return report_stuck("no rank runs and nothing is in flight");
    }
  }
  handle_input(status == Status::busy ? 0ms : slice);
  if (journal_ != nullptr) journal_->read(keeper_.reached());
  absences_.check();
  if (job_.on_progress && std::chrono::steady_clock::now() >= next_progress_) {
    next_progress_ = std::chrono::steady_clock::now() + progress_interval;
    job_.on_progress(keeper_.reached());
  }
}

void Supervisor::handle_input(std::chrono::milliseconds timeout) {
  std::array<epoll_event, 64> events;
  const int count = epoll_wait(epoll_.get(), events.data(), events.size(), static_cast<int>(timeout.count()));
  for (int i = 0; i < count && !ending_; ++i) {
    const std::uint32_t source = events[i].data.u32;
    if (source == signal_source) {
      handle_signals();
    } else if (source != doorbell_source) {
      pmi_.serve(source);
    }
  }
}

// A signal to the whole group reaches the ranks too, and it is the cause, not their deaths.
void Supervisor::handle_signals() {
  while (!ending_) {
    if (const std::optional<int> signal = signals_.interruption()) return handle_interruption(*signal);
    const std::optional<Processes::Exit> exit = processes_.reap();
    if (!exit) return;
    if (const std::optional<int> signal = signals_.interruption()) return handle_interruption(*signal);
    handle_exit(*exit);
  }
}

void Supervisor::handle_interruption(int signal) {
  Ending ending = interrupted_by(signal);
  ending.reached = keeper_.reached();
  signal == SIGINT ? end_with_report(std::move(ending)) : end(std::move(ending));
}

void Supervisor::handle_abort(Rank rank, int code) {
  if (code == driver::loaded_open_mpi.code) return end({refused, open_mpi_remedy()});
  if (code == driver::overwrote_its_slot.code) throw sim::RunError(rank, sim::has_scribbled);
  const int status = code & 0xff;
  end({status != 0 ? status : failure, fmt::format("rank {} aborted the run with code {}", rank, code)});
}

void Supervisor::handle_exit(const Processes::Exit& exit) {
  const int status = exit.status;
  if (!exit.rank)
    return end({by_signal + WTERMSIG(status), "weir-janitor was killed by " + name_of(WTERMSIG(status))});
  const Rank rank = *exit.rank;
  pmi_.serve(rank);  // an abort may be unread
  if (WIFSIGNALED(status)) {
    return end({by_signal + WTERMSIG(status),
                fmt::format("rank {} was killed by {}", rank, name_of(WTERMSIG(status)))});
  }
  if (const int code = WEXITSTATUS(status); code != 0) {
    Ending failed{code, fmt::format("rank {} exited with status {}", rank, code)};
    if (pmi_.phase(rank) != PmiServer::Phase::finalized) return end(std::move(failed));
    late_failures_.emplace(rank, std::move(failed));
  }
  if (pmi_.phase(rank) == PmiServer::Phase::initialized && processes_.is_any_alive()) {
    return end({failure, fmt::format("rank {} exited without calling MPI_Finalize", rank)});
  }
  keeper_.retire(rank);
}

void Supervisor::report_stuck(const std::string& reason) {
  end_with_report({failure, "deadlock: " + reason});
}

void Supervisor::end_with_report(Ending ending) {
  if (ending_) return;
  ending.cause += ". Who waits for what:" + who_waits(channel_, keeper_, journal_);
  end(std::move(ending));
}

void Supervisor::end(Ending ending) {
  if (!ending_) ending_ = std::move(ending);
}

}  // namespace weir::launch
