// weir-fuzz --TARGET [LIBFUZZER'S OPTIONS] FOLDERS...; libFuzzer leaves words with two dashes alone.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

namespace {

weir::fuzz::Target chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  for (const auto& [name, target] : weir::fuzz::targets()) {
    if (*count > 1 && (*words)[1] == "--" + name) chosen = target;
  }
  if (chosen != nullptr) return 0;
  std::fputs("usage: weir-fuzz --TARGET ...; each folder of tests/fuzz/corpus is a target\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  weir::fuzz::feed(chosen, {bytes, bytes + size});
  return 0;
}
