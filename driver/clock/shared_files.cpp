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
  constexpr std::string_view mpichs = "mpich_shar_tmp", ours = shared_file_prefix;
  static_assert(ours.size() + run_tag_length + 1 == mpichs.size());
  const char* tag = std::getenv(run_tag_variable);
  char* name = std::strstr(pattern, mpichs.data());
  if (name != nullptr && tag != nullptr && std::strlen(tag) == run_tag_length) {
    name += ours.copy(name, ours.size());
    name += std::string_view(tag).copy(name, run_tag_length);
    *name = '-';
  }
  return WEIR_REAL(mkstemp)(pattern);
}
