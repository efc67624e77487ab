// libfabric starts every built-in provider, whichever is asked for. No setting spares a rank what they do.
#undef _FORTIFY_SOURCE  // it would define vsyslog inline

#include <syslog.h>

#include <cstdarg>
#include <cstdio>
#include <string_view>

#include "driver/clock/rank_clock.hpp"
#include "driver/clock/real.hpp"

namespace {

bool is_in_libfabric(const void* code) {
  Dl_info place{};
  return dladdr(code, &place) != 0 && std::strstr(place.dli_fname, "libfabric.so") != nullptr;
}

// The PSM libraries time the processor against the clock as they load. Each rank would complain of the
// simulated one in the system's log.
bool is_about_timebase(std::string_view format) {
  return weir::driver::is_simulated() && format.find("RTC timebase") != std::string_view::npos;
}

}  // namespace

extern "C" void vsyslog(int priority, const char* format, va_list values) {
  if (!is_about_timebase(format)) WEIR_REAL(vsyslog)(priority, format, values);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __vsyslog_chk(int priority, int flag, const char* format, va_list values) {
  if (!is_about_timebase(format)) WEIR_REAL(__vsyslog_chk)(priority, flag, format, values);
}

// The verbs provider searches the kernel's symbol table twice for GPU support, which would be most of the
// time that a rank takes to start. So within a run, libfabric alone finds the table empty.
extern "C" std::FILE* fopen(const char* path, const char* mode) {
  const bool is_skipped = path != nullptr && std::string_view(path) == "/proc/kallsyms" &&
                          weir::driver::is_simulated() && is_in_libfabric(__builtin_return_address(0));
  return WEIR_REAL(fopen)(is_skipped ? "/dev/null" : path, mode);
}
