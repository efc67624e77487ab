#include <fmt/core.h>
#include <malloc.h>

#include <array>

#include "cli/bench.hpp"
#include "cli/compare/compare.hpp"
#include "cli/hw/hw.hpp"
#include "cli/info.hpp"
#include "cli/report/report.hpp"
#include "cli/run.hpp"
#include "cli/streams.hpp"
#include "cli/sweep/sweep.hpp"
#include "cli/traffic.hpp"

int main(int argc, char** argv) {
  using namespace weir::cli;
  constexpr std::array<Verb, 8> verbs{{
      {"run", "Runs an MPI program, as mpiexec does", declare_run},
      {"bench", "Times and validates a collective over a range of sizes", declare_bench},
      {"info", "Lists presets, switches and keys, or resolves a platform", declare_info},
      {"traffic", "Runs flows, a GOAL schedule or patterns on the fabric, with no processes",
       declare_traffic},
      {"compare", "Runs a program with and without offload, side by side", declare_compare},
      {"report", "Explains a folder of results in one HTML page", declare_report},
      {"sweep", "Runs a command for each combination of some values", declare_sweep},
      {"hw", "Sizes, tailors and exports the switch's hardware", nullptr, hw_verbs},
  }};

  // Packets come and go in waves. Giving their pages back after each would cost a tenth of a run.
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  try {
    const int status = run_command_line(verbs, {argv, argv + argc});
    if (status == 0 && (std::fflush(stdout) != 0 || std::ferror(stdout) != 0))
      throw std::runtime_error("cannot write all of the output");
    return status;
  } catch (const std::bad_alloc&) {
    show(stderr, "weir: out of memory; lower -n, or the sizes\n");
    return 1;
  } catch (const std::exception& error) {
    show(stderr, fmt::format("weir: {}\n", error.what()));
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? usage_status : 1;
  }
}
