// The C library's clocks, and the moment from which they run.
#include <sys/time.h>

#include "driver/clock/epoch.hpp"
#include "driver/clock/real.hpp"

using namespace weir::driver;

extern "C" {

// The constructors of shared libraries have run by now, and those of the program have not.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __libc_start_main(int (*main)(int, char**, char**), int argc, char** argv, void (*init)(), void (*fini)(),
                      void (*loader_fini)(), void* stack_end) {
  auto* const real = WEIR_REAL(__libc_start_main);
  if (is_simulated()) start_clock();
  return real(main, argc, argv, init, fini, loader_fini, stack_end);
}

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const std::optional<std::time_t> epoch = epoch_of(clock);
  if (!epoch) return WEIR_REAL(clock_gettime)(clock, time);
  *time = to_timespec(read_clock(), *epoch);
  return 0;
}

// Under another name, because the C library declares that `time` is never null and yet allows it.
int time_of_day(timeval* time, struct timezone* zone) noexcept __asm__("gettimeofday");
int time_of_day(timeval* time, struct timezone* zone) noexcept {
  if (zone != nullptr) *zone = {};
  if (time == nullptr) return 0;
  timespec exact{};
  clock_gettime(CLOCK_REALTIME, &exact);
  TIMESPEC_TO_TIMEVAL(time, &exact);
  return 0;
}

std::time_t time(std::time_t* copy) noexcept {
  timespec exact{};
  clock_gettime(CLOCK_REALTIME, &exact);
  if (copy != nullptr) *copy = exact.tv_sec;
  return exact.tv_sec;
}

int timespec_get(timespec* time, int base) noexcept {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}
}
