// Float sums and products need IEEE 754's default modes: round to nearest even, subnormals kept, no traps.
// A caller may have others: linking with -ffast-math is enough.
#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

#include "host-lib/kernels/targets.hpp"

namespace weir::host {

// Not inlined, so that the compiler cannot move arithmetic across a change of modes.
[[gnu::noinline]] inline void run_with_modes_reset(const std::byte* left, const std::byte* right,
                                                   std::byte* result, std::size_t bytes, Kernel kernel) {
#ifdef __x86_64__
  const unsigned callers = _mm_getcsr();
  _mm_setcsr(_MM_MASK_MASK);
  kernel(left, right, result, bytes);
  _mm_setcsr(callers);
#else
  std::fenv_t callers;
  std::fegetenv(&callers);
  std::fesetenv(FE_DFL_ENV);
  kernel(left, right, result, bytes);
  std::fesetenv(&callers);
#endif
}

template <Kernel kernel>
void in_default_modes(const std::byte* left, const std::byte* right, std::byte* result, std::size_t bytes) {
#ifdef __x86_64__
  if ((_mm_getcsr() & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK) return kernel(left, right, result, bytes);
#endif
  run_with_modes_reset(left, right, result, bytes, kernel);
}

}  // namespace weir::host
