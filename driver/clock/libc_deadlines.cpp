// Waits with an absolute deadline, which the program took from a simulated clock. Another thread may end
// them, so they really wait, for as long as the deadline is ahead. One that times out moves the clock to its
// deadline.
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>

#include "driver/clock/epoch.hpp"
#include "driver/clock/real.hpp"

using namespace weir;
using namespace weir::driver;

namespace {

// The waits return ETIMEDOUT, or -1 with that in errno.
bool has_timed_out(long result) { return result == ETIMEDOUT || (result == -1 && errno == ETIMEDOUT); }

// `wait` takes a deadline on the real `clock`.
template <class Wait>
auto wait_until(clockid_t clock, const timespec* deadline, Wait wait) {
  const std::optional<std::time_t> epoch = epoch_of(clock);
  if (!epoch || deadline == nullptr || !has_valid_fraction(*deadline)) return wait(deadline);
  const Pause pause;
  const Picoseconds until = from_timespec(*deadline, *epoch);
  const auto real_until = real_time(clock) + std::chrono::ceil<std::chrono::nanoseconds>(until - now());
  const timespec real_deadline{std::max(real_until.count(), 0L) / std::nano::den,
                               std::max(real_until.count(), 0L) % std::nano::den};
  const auto result = wait(&real_deadline);
  if (has_timed_out(result)) pause.lasted_until(until);
  return result;
}

int to_c11_result(int error) {
  if (error == 0) return thrd_success;
  return error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

}  // namespace

extern "C" {

int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const timespec* deadline) {
  return wait_until(clock, deadline, [&](const timespec* real) {
    return WEIR_REAL(pthread_cond_clockwait)(condition, mutex, clock, real);
  });
}

// A condition variable does not tell its clock, but the two epochs are decades apart.
int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* deadline) {
  if (!is_simulated()) return WEIR_REAL(pthread_cond_timedwait)(condition, mutex, deadline);
  const clockid_t clock = deadline->tv_sec > calendar_epoch / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  return pthread_cond_clockwait(condition, mutex, clock, deadline);
}

int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock, const timespec* deadline) noexcept {
  return wait_until(clock, deadline, [&](const timespec* real) {
    return WEIR_REAL(pthread_mutex_clocklock)(mutex, clock, real);
  });
}

int pthread_rwlock_clockrdlock(pthread_rwlock_t* lock, clockid_t clock, const timespec* deadline) noexcept {
  return wait_until(clock, deadline, [&](const timespec* real) {
    return WEIR_REAL(pthread_rwlock_clockrdlock)(lock, clock, real);
  });
}

int pthread_rwlock_clockwrlock(pthread_rwlock_t* lock, clockid_t clock, const timespec* deadline) noexcept {
  return wait_until(clock, deadline, [&](const timespec* real) {
    return WEIR_REAL(pthread_rwlock_clockwrlock)(lock, clock, real);
  });
}

int pthread_clockjoin_np(pthread_t thread, void** result, clockid_t clock, const timespec* deadline) {
  return wait_until(clock, deadline, [&](const timespec* real) {
    return WEIR_REAL(pthread_clockjoin_np)(thread, result, clock, real);
  });
}

int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  return wait_until(clock, deadline,
                    [&](const timespec* real) { return WEIR_REAL(sem_clockwait)(semaphore, clock, real); });
}

int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* deadline) noexcept {
  return pthread_mutex_clocklock(mutex, CLOCK_REALTIME, deadline);
}

int pthread_rwlock_timedrdlock(pthread_rwlock_t* lock, const timespec* deadline) noexcept {
  return pthread_rwlock_clockrdlock(lock, CLOCK_REALTIME, deadline);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t* lock, const timespec* deadline) noexcept {
  return pthread_rwlock_clockwrlock(lock, CLOCK_REALTIME, deadline);
}

int pthread_timedjoin_np(pthread_t thread, void** result, const timespec* deadline) {
  return pthread_clockjoin_np(thread, result, CLOCK_REALTIME, deadline);
}

int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  return sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}

// In glibc, C11's mutexes and condition variables are those of POSIX.
int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* deadline) {
  return to_c11_result(pthread_cond_clockwait(reinterpret_cast<pthread_cond_t*>(condition),
                                              reinterpret_cast<pthread_mutex_t*>(mutex), CLOCK_REALTIME,
                                              deadline));
}

int mtx_timedlock(mtx_t* mutex, const timespec* deadline) {
  return to_c11_result(pthread_mutex_timedlock(reinterpret_cast<pthread_mutex_t*>(mutex), deadline));
}

// std::future and Rust's locks wait on a futex themselves. Like the C library's own, this passes on six
// arguments however many were given.
long syscall(long number, ...) noexcept {
  std::array<long, 6> arguments{};
  std::va_list list;
  va_start(list, number);
  for (long& argument : arguments) argument = va_arg(list, long);
  va_end(list);
  const auto call = [&](const timespec* fourth) {
    return WEIR_REAL(syscall)(number, arguments[0], arguments[1], arguments[2], fourth, arguments[4],
                              arguments[5]);
  };
  const auto* fourth = reinterpret_cast<const timespec*>(arguments[3]);
  const auto operation = static_cast<int>(arguments[1]);
  if (number != SYS_futex || (operation & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET) return call(fourth);
  return wait_until((operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC, fourth, call);
}
}
