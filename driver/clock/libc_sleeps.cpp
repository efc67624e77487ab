// The C library's sleeps, which move the clock instead of waiting, and its waits for file descriptors.
#undef _FORTIFY_SOURCE  // it would define some of these inline

#include <poll.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <threads.h>
#include <unistd.h>

#include <cerrno>

#include "driver/clock/epoch.hpp"
#include "driver/clock/real.hpp"

using namespace weir;
using namespace weir::driver;

namespace {

bool is_valid_span(const timespec* span) {
  return span != nullptr && span->tv_sec >= 0 && has_valid_fraction(*span);
}

timespec from_milliseconds(int count) { return {count < 0 ? -1 : count / 1000, count % 1000 * 1'000'000L}; }

// A process that is not a rank means "for ever" by a sleep past the end of time. A rank's ends the run.
bool is_real_sleep(Picoseconds until) {
  return must_really_sleep() || (until >= abi::end_of_time && !keeper_link().is_attached());
}

// `wait` is the real call, which gives 0 if its time ran out. With nothing to watch it is only a sleep.
template <class Wait>
int wait_for_files(bool watches_any, const timespec* timeout, Wait wait) {
  if (!is_simulated() || !is_valid_span(timeout) || from_timespec(*timeout) == Picoseconds{}) return wait();
  const Pause pause;
  const Picoseconds until = now() + from_timespec(*timeout);
  const int ready = watches_any || is_real_sleep(until) ? wait() : 0;
  if (ready == 0) pause.lasted_until(until);
  return ready;
}

bool watches_any(int count, const fd_set* reads, const fd_set* writes, const fd_set* errors) {
  return count != 0 && (count < 0 || reads != nullptr || writes != nullptr || errors != nullptr);
}

}  // namespace

extern "C" {

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  const std::optional<std::time_t> epoch = epoch_of(clock);
  if (!epoch || !is_valid_span(time)) return WEIR_REAL(clock_nanosleep)(clock, flags, time, left);
  const Pause pause;
  const bool is_absolute = (flags & TIMER_ABSTIME) != 0;
  const Picoseconds start = now();
  const Picoseconds until = is_absolute ? from_timespec(*time, *epoch) : start + from_timespec(*time);
  if (until > start && is_real_sleep(until)) {
    const timespec span = to_timespec(until - start);
    const int error = WEIR_REAL(clock_nanosleep)(CLOCK_MONOTONIC, 0, &span, is_absolute ? nullptr : left);
    if (error != 0) return error;
  }
  pause.lasted_until(until);
  return 0;
}

int nanosleep(const timespec* span, timespec* left) {
  const int error = clock_nanosleep(CLOCK_REALTIME, 0, span, left);
  if (error == 0) return 0;
  errno = error;
  return -1;
}

int usleep(useconds_t microseconds) {
  const timespec span{microseconds / 1'000'000, microseconds % 1'000'000 * 1000L};
  return nanosleep(&span, nullptr);
}

unsigned sleep(unsigned seconds) {
  timespec span{seconds, 0};
  return nanosleep(&span, &span) == 0 ? 0 : span.tv_sec;
}

int thrd_sleep(const timespec* span, timespec* left) {
  const int error = clock_nanosleep(CLOCK_REALTIME, 0, span, left);
  if (error == 0) return 0;
  return error == EINTR ? -1 : -2;
}

// A loop that yields between its polls does not compute.
int sched_yield() noexcept {
  if (!is_simulated() || must_really_sleep()) return WEIR_REAL(sched_yield)();
  const Pause pause;
  return WEIR_REAL(sched_yield)();
}

int select(int count, fd_set* reads, fd_set* writes, fd_set* errors, timeval* timeout) {
  timespec span{-1, 0};
  if (timeout != nullptr)
    span = {timeout->tv_sec + timeout->tv_usec / 1'000'000, timeout->tv_usec % 1'000'000 * 1000};
  const int ready = wait_for_files(watches_any(count, reads, writes, errors), &span,
                                   [&] { return WEIR_REAL(select)(count, reads, writes, errors, timeout); });
  if (ready == 0 && timeout != nullptr) *timeout = {};
  return ready;
}

int pselect(int count, fd_set* reads, fd_set* writes, fd_set* errors, const timespec* timeout,
            const sigset_t* mask) {
  return wait_for_files(watches_any(count, reads, writes, errors) || mask != nullptr, timeout,
                        [&] { return WEIR_REAL(pselect)(count, reads, writes, errors, timeout, mask); });
}

int poll(pollfd* files, nfds_t count, int milliseconds) {
  const timespec span = from_milliseconds(milliseconds);
  return wait_for_files(count > 0, &span, [&] { return WEIR_REAL(poll)(files, count, milliseconds); });
}

int ppoll(pollfd* files, nfds_t count, const timespec* timeout, const sigset_t* mask) {
  return wait_for_files(count > 0 || mask != nullptr, timeout,
                        [&] { return WEIR_REAL(ppoll)(files, count, timeout, mask); });
}

int epoll_wait(int set, epoll_event* events, int room, int milliseconds) {
  const timespec span = from_milliseconds(milliseconds);
  return wait_for_files(true, &span, [&] { return WEIR_REAL(epoll_wait)(set, events, room, milliseconds); });
}
}
