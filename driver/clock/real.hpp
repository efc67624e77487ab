// The C library's own functions, behind those that this library replaces.
#pragma once

#include <dlfcn.h>

#include <atomic>
#include <chrono>
#include <ctime>

// Other libraries' constructors call us before ours could run, so each function is looked up at its first
// use.
#define WEIR_REAL(function) weir::driver::next_definition<function>(#function)

namespace weir::driver {

template <auto* Ours>
auto* next_definition(const char* name) {
  static constinit std::atomic<void*> cache{};
  void* found = cache.load(std::memory_order_relaxed);
  if (found == nullptr) cache.store(found = dlsym(RTLD_NEXT, name), std::memory_order_relaxed);
  return reinterpret_cast<decltype(Ours)>(found);
}

inline std::chrono::nanoseconds real_time(clockid_t clock) {
  timespec time{};
  WEIR_REAL(clock_gettime)(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace weir::driver
