// The simulated clock of this process. It is private until the process attaches to its rank's slot.
//
// Each thread has a time of its own, and sees the later of that and the rank's clock. Only the leading
// thread, the one that last called the library (at first the main thread), moves the rank's clock.
#pragma once

#include "driver/clock/compute_meter.hpp"
#include "driver/clock/keeper_link.hpp"

namespace weir::driver {

// False unless `weir run` started this process. Nothing below may be called then.
bool is_simulated();

KeeperLink& keeper_link();
abi::Account& account();

// Time runs from here. Until then, in the constructors of libraries, nothing counts.
void start_clock();

Picoseconds now();

// A span of so many picoseconds, cut to what a clock can hold.
Picoseconds bounded_span(double picoseconds);

// ---- For a communication library.

// The first of these attaches the process.
void enter_library(const char* call);
void leave_library();
const char* outermost_call();
bool is_nested_call();

class LibraryCall {
 public:
  explicit LibraryCall(const char* call) { enter_library(call); }
  ~LibraryCall() { leave_library(); }
  LibraryCall(const LibraryCall&) = delete;
  LibraryCall& operator=(const LibraryCall&) = delete;
};

// Only inside a call.
void advance_to(Picoseconds time);
void charge(Picoseconds span);
void charge_bytes(std::size_t bytes, double bandwidth);

// ---- For the C library's functions. Inside a library call they leave the clock alone.

Picoseconds read_clock();

// Whether a sleep of this thread must also take wall-clock time, because it cannot move the rank's clock.
bool must_really_sleep();

// Brackets a sleep, a timed wait or a yield, whose CPU time is not compute.
class Pause {
 public:
  Pause();
  ~Pause();
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;

  // Moves the clock, and lets the other ranks catch up with it.
  void lasted_until(Picoseconds time) const;

 private:
  bool is_outermost_;
  bool is_helper_;
};

// ---- What goes on between the empty polls of a loop. Only inside a call.

struct Streak {
  std::uint64_t polls = 0;
  Picoseconds began{};
  bool is_spinning = false;    // the keeper has been told
  bool is_timed = false;       // bursts are measured in either compute mode
  Picoseconds outside_time{};  // CPU time of the program while timed
  Picoseconds skipped{};
  WorkBetweenPolls work;  // outlasts counted compute
};

// A sleep or counted compute ends it too.
Streak& streak();
void end_streak();

// By any thread, since the process started.
std::uint64_t clock_reads();
bool is_any_helper_paused();

}  // namespace weir::driver
