#include "cli/launch/environment.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "rtl-sim/platform/folders.hpp"
#include "rtl-sim/time/descriptor.hpp"

namespace weir::launch {
namespace {

// Preloaded by its bare name, because LD_PRELOAD cannot hold a path with a space.
constexpr const char* driver_library = "libweir-driver.so";

void prepend(std::string& list, const std::string& item) { list = list.empty() ? item : item + ':' + list; }
void append(std::string& list, const std::string& item) { list = list.empty() ? item : list + ':' + item; }

}  // namespace

Environment rank_environment(const Environment& additions) {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    // Those of an outer launcher would lead MPI to it.
    if (equals == std::string_view::npos || text.starts_with("PMI_") || text.starts_with("PMIX_")) continue;
    environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }

  const std::string libraries = weir_root() / "lib";
  environment["FI_PROVIDER_PATH"] = libraries;
  environment["FI_PROVIDER"] = "weir";
  environment["IPATH_NO_BACKTRACE"] = "1";  // or a crash hangs in the PSM library that libfabric links
  environment["UCX_MEM_EVENTS"] =
      "no";  // or UCX reads the clock while its patch of mmap is half done, and hangs
  environment["HWLOC_PLUGINS_PATH"] = "";  // they double the time to start
  for (const auto& [name, value] : additions) environment[name] = value;

  // Valgrind cuts this variable at every space, so the folder goes by another name.
  static const int folder =
      sim::checked(open(libraries.c_str(), O_PATH | O_CLOEXEC), "cannot open Weir's lib/");
  environment["VALGRIND_OPTS"] +=
      fmt::format(" --suppressions=/proc/{}/fd/{}/weir-valgrind.supp", getpid(), folder);
  // The driver comes before AddressSanitizer's runtime, and replaces no allocator.
  prepend(environment["ASAN_OPTIONS"], "verify_asan_link_order=0");
  prepend(environment["LD_LIBRARY_PATH"], libraries);
  append(environment["LD_PRELOAD"], driver_library);  // a sanitizer's runtime must stay first
  return environment;
}

}  // namespace weir::launch
