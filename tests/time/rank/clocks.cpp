// Ranks that read clocks, sleep and compute.
#include <poll.h>
#include <semaphore.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

#include <condition_variable>
#include <future>
#include <shared_mutex>
#include <thread>

#include "tests/time/rank/rank.hpp"

namespace weir::test {
namespace {

timespec read(clockid_t clock, std::chrono::nanoseconds ahead = {}) {
  timespec time{};
  clock_gettime(clock, &time);
  const auto fraction = std::chrono::nanoseconds(time.tv_nsec) + ahead;
  return {time.tv_sec + fraction / 1s, (fraction % 1s).count()};
}

std::int64_t nanoseconds(const timespec& time) { return time.tv_sec * std::nano::den + time.tv_nsec; }

void read_each_clock(const std::string&) {
  sleep(3);
  report("realtime", nanoseconds(read(CLOCK_REALTIME)));
  report("monotonic", nanoseconds(read(CLOCK_MONOTONIC)));
  timespec utc{};
  timespec_get(&utc, TIME_UTC);
  report("timespec_get", nanoseconds(utc));
  usleep(7);
  timeval day{};
  gettimeofday(&day, nullptr);
  report("gettimeofday", day.tv_sec * std::micro::den + day.tv_usec);
  report("time", time(nullptr));
  report("rank_clock", __builtin_llround(weir_rank_read_clock() * 1e9));
  report("cpu", nanoseconds(read(CLOCK_PROCESS_CPUTIME_ID)));
}

void sleep_each_way(const std::string&) {
  nic();
  const timespec hour{3600, 0};
  timeval select_hour{3600, 0};
  report("sleep", time_taken([] { sleep(3600); }));
  report("usleep", time_taken([] { usleep(3'600'000'000); }));
  report("nanosleep", time_taken([&] { nanosleep(&hour, nullptr); }));
  report("thrd_sleep", time_taken([&] { thrd_sleep(&hour, nullptr); }));
  report("sleep_for", time_taken([] { std::this_thread::sleep_for(1h); }));
  report("select", time_taken([&] { select(0, nullptr, nullptr, nullptr, &select_hour); }));
  report("poll", time_taken([] { poll(nullptr, 0, 3'600'000); }));
  const timespec deadline = read(CLOCK_MONOTONIC, 1h);
  report("absolute",
         time_taken([&] { clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, nullptr); }));
  const timespec malformed{0, -1};
  require(nanosleep(&malformed, nullptr) == -1 && errno == EINVAL, "a malformed sleep is refused");
}

// Rank 0 takes much wall-clock time to get to 2.5 s, where it makes the file. Its message wakes no sleeper.
void sleep_until_a_file_exists(const std::string& path) {
  if (self() == 0) {
    send(1);
    compute_for(50ms);
    usleep(2'500'000);
    require(mkdir(path.c_str(), 0700) == 0, "the file is made");
    return;
  }
  while (access(path.c_str(), F_OK) != 0) usleep(self() == 1 ? 1'000'000 : 70);
  report("saw_it_at", now());
}

void loop_on_the_clock(const std::string&) {
  nic();
  std::int64_t reads = 0;
  for (const auto end = std::chrono::steady_clock::now() + 5ms; std::chrono::steady_clock::now() < end;)
    ++reads;
  report("reads", reads);
}

void time_out_each_way(const std::string&) {
  nic();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable condition;
  report("steady_condition", time_taken([&] { condition.wait_for(lock, 5ms, [] { return false; }); }));
  report("calendar_condition",
         time_taken([&] { condition.wait_until(lock, std::chrono::system_clock::now() + 5ms); }));

  std::promise<void> promise;
  report("future", time_taken([&] { promise.get_future().wait_for(5ms); }));

  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  const timespec deadline = read(CLOCK_REALTIME, 5ms);
  report("semaphore", time_taken([&] { sem_timedwait(&semaphore, &deadline); }));

  std::timed_mutex taken;
  std::shared_timed_mutex shared;
  std::thread([&] { std::lock(taken, shared); }).join();
  report("mutex", time_taken([&] { require(!taken.try_lock_for(5ms), "the mutex is held"); }));
  report("shared_mutex", time_taken([&] { require(!shared.try_lock_shared_for(5ms), "the lock is held"); }));

  std::array<int, 2> ends{};
  require(pipe(ends.data()) == 0, "there is a pipe");
  pollfd silent{ends[0], POLLIN, 0};
  report("poll", time_taken([&] { poll(&silent, 1, 5); }));
}

// Untranslated, a deadline on either clock lies in the real past, and the wait would time out at once.
void be_signalled_in_time(const std::string&) {
  nic();
  std::promise<void> first, second;
  const std::jthread helper([&] {
    block_for(20ms);
    first.set_value();
    block_for(20ms);
    second.set_value();
  });
  require(first.get_future().wait_for(60s) == std::future_status::ready, "the steady wait is ended");
  require(second.get_future().wait_until(std::chrono::system_clock::now() + 60s) == std::future_status::ready,
          "the calendar wait is ended");
  report("clock", now());
}

void use_other_threads(const std::string&) {
  nic();
  sleep(1);
  std::thread([] {
    usleep(2000);
    report("helper", now());
  }).join();
  report("after_helper", now());
  std::thread([] {
    send(self());
    sleep(100);
  }).join();
  report("after_new_leader", now());
}

void fork_a_sleeper(const std::string&) {
  nic();
  sleep(1);
  if (fork() == 0) {
    sleep(100);
    report("child", now());
    std::exit(0);
  }
  wait(nullptr);
  report("parent", now());
}

void work_inside_a_call(const std::string&) {
  weir_rank_enter("outer");
  report("inside", time_taken([] {
           weir_rank_enter("inner");
           weir_rank_leave();
           compute_for(5ms);
           sleep(100);
           for (const std::time_t start = time(nullptr); time(nullptr) < start + 5;) continue;
         }));
  const Picoseconds before = now();
  weir_rank_leave();
  report("on_leaving", now() - before);
}

void compute_between_calls(const std::string& microseconds) {
  const std::chrono::microseconds burst(std::stoi(microseconds));
  nic();
  report("taken", time_taken([&] {
           for (auto done = 0us; done < 50ms; done += burst) {
             compute_for(burst);
             weir_rank_enter("call");
             weir_rank_leave();
           }
         }));
}

void block_between_calls(const std::string&) {
  nic();
  report("taken", time_taken([] {
           block_for(100ms);
           weir_rank_enter("call");
           weir_rank_leave();
         }));
}

void charge_host_work(const std::string&) {
  nic();
  report("short_copy", time_taken([] { weir_rank_charge_copy(abi::max_inline_bytes, 1); }));
  report("long_copy", time_taken([] { weir_rank_charge_copy(abi::max_inline_bytes + 1, 1); }));
  report("strided_copy", time_taken([] { weir_rank_charge_copy(1'000'000, 0); }));
  report("reduce", time_taken([] { weir_rank_charge_reduce(1'000'000); }));
}

void meet_noise(const std::string&) {
  nic();
  std::int64_t moments = 0;
  for (int step = 0; step < 100; ++step) {
    weir_rank_charge_reduce(10'000);
    moments += now().count();
  }
  report("moments", moments);
  report("long_work", time_taken([] { weir_rank_charge_reduce(1'000'000'000); }));
}

}  // namespace

Scenarios clock_scenarios() {
  return {{"read_each_clock", read_each_clock},
          {"sleep_each_way", sleep_each_way},
          {"sleep_until_a_file_exists", sleep_until_a_file_exists},
          {"loop_on_the_clock", loop_on_the_clock},
          {"time_out_each_way", time_out_each_way},
          {"be_signalled_in_time", be_signalled_in_time},
          {"use_other_threads", use_other_threads},
          {"fork_a_sleeper", fork_a_sleeper},
          {"work_inside_a_call", work_inside_a_call},
          {"compute_between_calls", compute_between_calls},
          {"block_between_calls", block_between_calls},
          {"noise", meet_noise},
          {"charge_host_work", charge_host_work}};
}

}  // namespace weir::test
