// Ranks that loop on empty polls.
#include <unistd.h>

#include <atomic>
#include <thread>

#include "tests/time/rank/rank.hpp"

namespace weir::test {
namespace {

void poll_times(std::int64_t count) {
  for (; count > 0; --count) require(!nic().poll(), "nothing comes");
}

void release_the_others() {
  for (Rank peer = 1; peer < ranks(); ++peer) send(peer);
}

void await_a_late_rank(const std::string& way) {
  if (self() == 0) {
    sleep(1);
    return release_the_others();
  }
  if (way == "waiting") receive();
  if (way == "polling") receive_by_polling();
  while (way == "timing" && !nic().poll()) time(nullptr);
  report("done_at", now());
}

void poll_a_fixed_number(const std::string& count) {
  report("taken", time_taken([&] { poll_times(std::stoll(count)); }));
}

// Rank 1 stays busy for as long as rank 0's loop lasts.
void poll_beside_a_busy_rank(const std::string& count) {
  if (self() == 0) {
    poll_a_fixed_number(count);
    return send(1);
  }
  while (!nic().wait(10ms)) continue;
}

// Steps of work under the floor, with a poll after each, beside a rank that sleeps.
void work_and_poll(const std::string&) {
  if (self() != 0) return static_cast<void>(sleep(10));
  report("taken", time_taken([] {
           for (int step = 0; step < 5000; ++step) {
             compute_for(2us);
             poll_times(1);
           }
         }));
}

// Rank 0's last sleep ends long after rank 2's, and rank 1 must not be called stuck meanwhile.
void outlast_a_sleeper(const std::string&) {
  if (self() == 0) {
    poll_times(120'000);
    return send(1);
  }
  sleep(self() == 1 ? 9 : 10);
  if (self() == 1) receive_by_polling();
}

// Rank 0 polls and does one other thing, for many more polls than make a run stuck.
void poll_and(const std::string& pastime) {
  if (self() != 0) {
    receive_by_polling();
    return;
  }
  if (pastime == "await_the_clock") {
    for (const auto end = std::chrono::steady_clock::now() + 2s; std::chrono::steady_clock::now() < end;)
      poll_times(1);
  } else if (pastime == "await_a_thread") {
    std::atomic<bool> is_done = false;
    const std::jthread helper([&] {
      usleep(200'000);
      is_done = true;
    });
    while (!is_done) poll_times(1);
  }
  for (int round = 0; round < 100'000; ++round) {
    if (pastime == "sleep") usleep(1);
    if (pastime == "compute") compute_for(1us);
    if (!pastime.starts_with("await")) poll_times(1);
  }
  report("done_at", now());
  release_the_others();
}

}  // namespace

Scenarios polling_scenarios() {
  return {{"await_a_late_rank", await_a_late_rank},
          {"poll_a_fixed_number", poll_a_fixed_number},
          {"poll_beside_a_busy_rank", poll_beside_a_busy_rank},
          {"work_and_poll", work_and_poll},
          {"outlast_a_sleeper", outlast_a_sleeper},
          {"poll_and", poll_and}};
}

}  // namespace weir::test
