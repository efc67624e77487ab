// The time keeper: runs the fabric as far as no rank can still affect it, and wakes the ranks that sleep on
// it.
//
// With L for the fabric's lookahead, a command posted at t acts no sooner than t + L, and an event raised at
// T is stamped T + L. The frontier is the first cycle that has not run. It stays within L of the clock of
// every running rank. The keeper acts only between cycles, so it never ties with a device.
#pragma once

#include <set>

#include "rtl-sim/fabric/fabric.hpp"
#include "rtl-sim/time/activity.hpp"
#include "rtl-sim/time/channel.hpp"
#include "rtl-sim/time/host_port.hpp"

namespace weir::sim {

class Keeper {
 public:
  enum class Status : std::uint8_t {
    busy,           // call advance() again
    held,           // by running ranks; the doorbell rings when that changes
    idle,           // no rank runs and nothing is pending
    only_spinning,  // for run.stuck_polls
  };

  // A waiting or judged rank sleeps in the driver.
  enum class State : std::uint8_t { running, waiting, judged, in_barrier, ended };

  struct Bounds {
    Picoseconds stop = abi::never;  // neither the ranks nor the fabric go further
    ProcessCheck is_of_the_run;
  };

  // Throws std::invalid_argument if the platform leaves no room between host and NIC.
  static void check(const Platform& platform);

  Keeper(const Channel& channel, const Platform& platform, const manager::Network& network,
         const Observation& observation, Bounds bounds);

  // Works for up to about `slice` of wall-clock time. This and the next three throw RunError.
  Status advance(std::chrono::nanoseconds slice);

  // The PMI barrier: at its release all clocks become the latest.
  void enter_barrier(Rank rank);
  void release_barrier();

  void retire(Rank rank);

  // Call it a few times a second. Throws RunError if a rank has overwritten what the keeper wrote.
  void audit();

  // All that comes before Bounds::stop has happened, and there is more to come.
  [[nodiscard]] bool is_at_stop() const;

  // Lets the fabric run a further `allowance` ahead of a rank that is blocked outside Weir, if that rank is
  // what keeps something from happening.
  void pass_over(Rank rank, Picoseconds allowance);

  [[nodiscard]] const std::vector<Rank>& running() const { return running_; }
  [[nodiscard]] State state(Rank rank) const { return members_[rank].state; }

  // Changes whenever a running rank shows a sign of life.
  [[nodiscard]] std::uint64_t pulse(Rank rank) const;

  [[nodiscard]] Picoseconds reached() const { return reached_; }
  [[nodiscard]] bool is_deterministic() const { return is_deterministic_; }
  [[nodiscard]] FabricCounters counters() const { return fabric_.counters(); }

 private:
  struct Member {
    HostPort port;
    State state = State::running;
    Picoseconds clock{};                   // it posts nothing earlier
    Picoseconds deadline = abi::never;     // of its wait
    Picoseconds first_event = abi::never;  // raised during its wait
    Picoseconds excused_until{};           // zero unless it is passed over
    std::uint64_t pulse_when_excused = 0;
    bool wakes_on_event = true;
    bool is_listed = true;  // in running_
    bool is_marked = false;

    [[nodiscard]] Picoseconds bound() const { return std::max(clock, excused_until); }
  };

  std::vector<Member> make_members();
  std::vector<Host*> list_hosts();
  void on_event(Rank rank, Picoseconds visible_at);

  Picoseconds visit_running();
  void visit(Rank rank);
  void handle(Rank rank, const HostPort::Record& record);
  void begin_wait(Rank rank, Picoseconds deadline, bool has_event);
  void end_wait(Rank rank, Picoseconds clock);
  void set_running(Rank rank, Picoseconds clock);
  void rest(Rank rank, State state);

  // The nearest frontier at which something happens, and the farthest to which one step may go.
  struct Goal {
    Picoseconds nearest, farthest;
  };
  [[nodiscard]] Picoseconds background_until() const;
  [[nodiscard]] Goal next_goal() const;
  void run_to(Picoseconds frontier);
  void deliver(const Activity::Verdict& verdict);

  bool mark_holders(Picoseconds slowest);
  void mark(Member& member, Picoseconds release_at);

  [[nodiscard]] Picoseconds cycle_of(Picoseconds time) const { return time - time % cycle_; }
  [[nodiscard]] Picoseconds earliest_post() const { return frontier_ - latency_; }

  const Channel& channel_;
  const Bounds bounds_;
  const Picoseconds cycle_, latency_;
  Wakeups wakeups_{channel_.header()};
  std::vector<Member> members_;
  std::vector<Host*> hosts_;
  Activity activity_;
  Fabric fabric_;

  Picoseconds frontier_{};
  Picoseconds wanted_ = abi::never;  // the frontier from which the keeper is held back
  Picoseconds reached_{};
  Picoseconds latest_rest_{};  // the latest clock with which a rank has begun to wait, or ended
  std::vector<Rank> running_;
  std::vector<Rank> notified_;  // waiting ranks that got an event in this step
  std::set<std::pair<Picoseconds, Rank>> deadlines_;
  std::set<Picoseconds> verdicts_due_;  // frontiers
  std::vector<std::byte> inline_bytes_;
  std::int64_t miscounted_holders_ = 0;  // at the last audit
  bool is_deterministic_ = true;
};

}  // namespace weir::sim
