#include <fmt/core.h>
#include <malloc.h>

#include "cli/bench.hpp"
#include "cli/info.hpp"
#include "cli/run.hpp"
#include "cli/traffic.hpp"

namespace weir::cli {

int execute(const Exit& exit) { return exit.status; }

}  // namespace weir::cli

int main(int argc, char** argv) {
  using namespace weir::cli;
  // Packets come and go in waves. Giving their pages back after each would cost a tenth of a run.
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  try {
    return std::visit([](const auto& request) { return execute(request); },
                      parse_command_line({argv, argv + argc}));
  } catch (const std::exception& error) {
    fmt::print(stderr, "weir: {}\n", error.what());
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? usage_status : 1;
  }
}
