#include "bench/peers/mpi_program.hpp"

#include <algorithm>

namespace weir::speed {

MpiProgram::MpiProgram(const Workbench& bench, const std::string& compiler)
    : bench_(bench), binary_(bench.path("calls-" + std::filesystem::path(compiler).filename().string())) {
  bench.run({{compiler, "-O2", WEIR_CALLS_SOURCE, "-o", binary_}});
}

MpiProgram::MpiProgram(const Workbench& bench)
    : MpiProgram(bench, std::filesystem::canonical(bench.options().weir).replace_filename("mpicc")) {}

MpiRun MpiProgram::run(Command launcher, const Workload& workload, std::uint64_t calls) const {
  launcher.words = launcher.words + Words{"-n",
                                          std::to_string(workload.ranks),
                                          binary_,
                                          workload.operation,
                                          std::to_string(workload.bytes),
                                          std::to_string(calls)};
  const Usage usage = bench_.run(launcher);
  const auto finished = std::ranges::count(usage.numbers_after("calls checked:"), calls);
  require(finished == workload.ranks, "under {}, only {} of {} ranks checked their {} calls",
          launcher.words[0], finished, workload.ranks, calls);
  return {usage, std::ranges::max(usage.numbers_after("in seconds:"))};
}

}  // namespace weir::speed
