// MPICH makes a file for the memory that ranks of one host share, and removes it when all have opened it. A
// run that is cut short in between would leave it there, so its name gets the run's tag, by which the
// launcher finds it.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "driver/clock/real.hpp"
#include "driver/clock/run_protocol.hpp"

using namespace weir::driver;

extern "C" int mkstemp(char* pattern) {
  constexpr std::string_view prefix = shared_file_prefix;
  const char* tag = std::getenv(run_tag_variable);
  // In Weir's MPICH and in a stock one.
  for (const std::string_view known : {"/weir_window_XXXXXX", "/mpich_shar_tmpXXXXXX"}) {
    if (tag == nullptr || std::strlen(tag) != run_tag_length || !std::string_view(pattern).ends_with(known))
      continue;
    char* name = std::strrchr(pattern, '/') + 1;
    name += prefix.copy(name, prefix.size());
    std::string_view(tag).copy(name, run_tag_length);
  }
  return WEIR_REAL(mkstemp)(pattern);
}
