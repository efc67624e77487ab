// A reader that goes away, such as `head`, must not cost a run its results.
#pragma once

#include <csignal>
#include <cstdio>
#include <string>

namespace weir::cli {

// A handler, because the ranks would inherit SIG_IGN.
inline void outlive_readers() {
  std::signal(SIGPIPE, [](int) {});
}

// It does not throw, as fmt::print does. main() reports what stdout did not take.
inline void show(std::FILE* stream, const std::string& text) {
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

}  // namespace weir::cli
