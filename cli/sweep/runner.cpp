#include "cli/sweep/runner.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <deque>
#include <list>

#include "cli/sweep/child.hpp"
#include "cli/sweep/results.hpp"

namespace weir::sweep {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto time_to_end = 10s;     // after SIGTERM
constexpr auto time_to_let_go = 60s;  // for another process that has a point
constexpr int timed_out = 124;

// A run that someone ended says nothing about its point.
bool was_ended_from_outside(int status) {
  const int number = status - 128;
  return number == SIGHUP || number == SIGINT || number == SIGTERM || number == SIGKILL;
}

// Clears away what an unfinished run has left.
Child start(const Folder& folder, const Point& point, int errors) {
  std::filesystem::remove(folder.outcome(point));
  std::filesystem::remove_all(folder.results(point));
  std::filesystem::remove(folder.output(point));
  sim::checked(ftruncate(errors, 0), "cannot empty a point's log");
  Arguments command = folder.grid().command_at(point, folder.results(point));
  command.insert(command.begin(), own_program());
  return {command, open_to_append(folder.output(point)).get(), errors};
}

// The child's stderr is the locked file, so the point stays taken for as long as any process of its run
// lives.
class Run {
 public:
  Run(const Folder& folder, const Point& point, sim::Descriptor locked)
      : folder_(folder),
        point_(point),
        locked_(std::move(locked)),
        child_(start(folder, point, locked_.get())) {}

  // Once it has ended, records that and returns a line about it.
  std::optional<std::string> watch(std::chrono::milliseconds timeout, bool is_interrupted) {
    if (const std::optional<int> status = child_.status())
      return folder_.grid().describe(point_) + ": " + conclude(*status);
    const bool is_late = timeout > 0ms && Clock::now() - started_ > timeout;
    if (!asked_to_end_ && (is_late || is_interrupted)) {
      asked_to_end_ = Clock::now();
      has_timed_out_ = is_late;
      child_.signal(SIGTERM);
    }
    if (asked_to_end_ && Clock::now() - *asked_to_end_ > time_to_end) child_.signal(SIGKILL);
    return std::nullopt;
  }

 private:
  std::string conclude(int status) {
    const bool has_failed = status != 0;
    if (has_failed && !has_timed_out_ && (asked_to_end_ || was_ended_from_outside(status))) {
      return "ended by a signal, so it is still to run";
    }
    if (has_failed && !has_timed_out_ && is_own_program_gone())
      return "it failed while Weir was being replaced, so it is still to run";
    const Outcome outcome = !has_failed      ? Outcome{}
                            : has_timed_out_ ? Outcome{timed_out, "it ran past --timeout"}
                                             : Outcome{status, cause_of_failure(folder_, point_)};
    record(folder_, point_, outcome);
    if (has_failed) return fmt::format("failed with status {}: {}", outcome.exit_status, outcome.error);
    return fmt::format("done in {:.1f} s", std::chrono::duration<double>(Clock::now() - started_).count());
  }

  const Folder& folder_;
  Point point_;
  sim::Descriptor locked_;
  Child child_;
  Clock::time_point started_ = Clock::now();
  std::optional<Clock::time_point> asked_to_end_;
  bool has_timed_out_ = false;
};

// Points that another process has go to the back.
void fill(const Folder& folder, std::deque<Point>& waiting, std::list<Run>& runs, unsigned jobs) {
  for (std::size_t tries = waiting.size(); tries > 0 && runs.size() < jobs; --tries) {
    const Point point = waiting.front();
    waiting.pop_front();
    std::optional<sim::Descriptor> locked = lock(folder.errors(point));
    if (!locked) {
      waiting.push_back(point);
    } else if (!outcome_of(folder, point)) {
      runs.emplace_back(folder, point, std::move(*locked));
    }
  }
}

}  // namespace

bool can_start_points() {
  if (!is_own_program_gone()) return true;
  fmt::print(stderr,
             "weir sweep: Weir was rebuilt or removed during the sweep, so no more points are started; if it "
             "has changed, add --allow-changed-files to go on, or --overwrite to start afresh\n");
  return false;
}

void pause(launch::Signals& signals, std::chrono::milliseconds time) {
  pollfd source{signals.descriptor(), POLLIN, 0};
  poll(&source, 1, static_cast<int>(time.count()));
}

void run_here(const Folder& folder, const std::vector<Point>& points, const Limits& limits,
              launch::Signals& signals) {
  std::deque<Point> waiting(points.begin(), points.end());
  std::list<Run> runs;
  bool can_start = true;
  for (Clock::time_point last_busy = Clock::now();; pause(signals, 100ms)) {
    const bool is_interrupted = signals.interruption().has_value();
    for (auto run = runs.begin(); run != runs.end();) {
      const std::optional<std::string> line = run->watch(limits.timeout, is_interrupted);
      run = line ? runs.erase(run) : std::next(run);
      if (line)
        fmt::print(stderr, "weir sweep: [{}/{}] {}\n", points.size() - waiting.size() - runs.size(),
                   points.size(), *line);
    }
    can_start = can_start && !is_interrupted && (waiting.empty() || can_start_points());
    if (can_start) fill(folder, waiting, runs, std::max(limits.jobs, 1U));
    if (!runs.empty()) {
      last_busy = Clock::now();
    } else if (waiting.empty() || !can_start) {
      return;
    } else if (Clock::now() - last_busy > time_to_let_go) {
      return fmt::print(stderr, "weir sweep: another process still has '{}' open\n",
                        folder.errors(waiting.front()).string());
    }
  }
}

}  // namespace weir::sweep
