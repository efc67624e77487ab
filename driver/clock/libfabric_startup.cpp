// libfabric starts every built-in provider, whichever is asked for, and its verbs provider then searches the
// kernel's symbol table twice for GPU support. That would be most of the time that a rank takes to start, and
// no setting turns it off. So within a run, libfabric alone finds the table empty.
#include <cstdio>
#include <string_view>

#include "driver/clock/rank_clock.hpp"
#include "driver/clock/real.hpp"

namespace {

bool is_in_libfabric(const void* code) {
  Dl_info place{};
  return dladdr(code, &place) != 0 && std::strstr(place.dli_fname, "libfabric.so") != nullptr;
}

}  // namespace

extern "C" std::FILE* fopen(const char* path, const char* mode) {
  const bool is_skipped = path != nullptr && std::string_view(path) == "/proc/kallsyms" &&
                          weir::driver::is_simulated() && is_in_libfabric(__builtin_return_address(0));
  return WEIR_REAL(fopen)(is_skipped ? "/dev/null" : path, mode);
}
