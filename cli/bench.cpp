#include "cli/bench.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/bench_report.hpp"
#include "cli/launch/resources.hpp"
#include "cli/simulate.hpp"
#include "cli/streams.hpp"
#include "cli/waves.hpp"
#include "rtl-sim/platform/folders.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

using bench::Measurement;

void refuse_what_cannot_fit(const bench::Plan& plan, Rank ranks) {
  constexpr double process_bytes = 2 << 20;
  const bench::Pattern& pattern = bench::pattern(plan.kind);
  const std::uint64_t size = plan.sizes(ranks).back();
  double needed = ranks * process_bytes;
  for (unsigned communicator = 0; communicator < plan.communicators; ++communicator) {
    const bench::Layout layout(plan, size, plan.members(communicator, ranks).size());
    for (unsigned member = 0; member < layout.members(); ++member) {
      const auto given = static_cast<double>(layout.bytes(layout.held(pattern.gives, member)));
      const auto taken = static_cast<double>(layout.bytes(layout.held(pattern.takes, member)));
      // A host algorithm's temporary buffer, or the reference, is as large again.
      needed += given + taken + std::max(given, taken);
    }
  }
  launch::require_memory(needed, fmt::format("a {} {} on {} ranks", readable_size(size), pattern.name, ranks),
                         "lower -m or -n");
  if (size / hw::size_of(plan.type) > INT_MAX) refuse("-m: a size has at most {} elements", INT_MAX);
  if (plan.kind == bench::Kind::alltoallw && size > INT_MAX)
    refuse("-m: alltoallw takes at most {} bytes", INT_MAX);
}

// A file in memory, which the ranks append to and no way of ending the run can leave behind.
class MeasurementFile {
 public:
  explicit MeasurementFile(unsigned communicators) : communicators_(communicators) {
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "memfd_create");
  }
  MeasurementFile(const MeasurementFile&) = delete;
  MeasurementFile& operator=(const MeasurementFile&) = delete;
  ~MeasurementFile() { close(descriptor_); }

  [[nodiscard]] std::string path() const { return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_); }

  // Of the sizes that every communicator has finished, in order.
  [[nodiscard]] std::vector<Measurement> read() const {
    std::vector<Measurement> found;
    std::ifstream lines(path());
    for (std::string line; std::getline(lines, line).good();)
      found.push_back(bench::decode_measurement(line));
    std::ranges::sort(found, {},
                      [](const Measurement& each) { return std::pair(each.size, each.communicator); });
    found.resize(found.size() - found.size() % communicators_);
    return found;
  }

 private:
  unsigned communicators_;
  int descriptor_ = memfd_create("weir-bench", MFD_CLOEXEC);
};

std::string bench_program() { return weir_root() / "libexec/weir-bench"; }

int execute(const BenchOptions& options) {
  const bench::Plan& plan = options.plan;
  refuse_what_cannot_fit(plan, options.run.machine.ranks);
  const Machine machine(options.run.machine);
  const ResultsFolder results(options.run);
  const BenchReport table(options, machine);
  const MeasurementFile file(plan.communicators);

  std::size_t printed = 0;
  const auto print_new_lines = [&](Picoseconds /*simulated*/) {
    if (options.json) return;
    for (const auto found = file.read(); printed < found.size(); ++printed)
      show(stdout, table.line(found[printed]));
  };
  RunOptions run = options.run;
  run.job.command = {bench_program(), bench::encode(plan), file.path()};
  run.job.on_progress = print_new_lines;

  if (!options.json) show(stdout, table.heading());
  const Summary summary = simulate(run, machine);
  print_new_lines({});
  const std::string json = json_text(table.json(file.read(), summary.outcome.exit_status == 0));
  if (options.json) show(stdout, json);
  report(summary, results);
  results.keep(bench_file, json);
  return summary.outcome.exit_status;
}

}  // namespace

Action declare_bench(Command& command) {
  const auto options = std::make_shared<BenchOptions>();
  command.footer("Example:\n  weir bench allreduce -n 128 -m 8:64K --collectives mpich");
  add_bench_options(command, *options);
  add_wave_options(command, options->run);
  return [options, &command] {
    complete(*options, command);
    return execute(*options);
  };
}

}  // namespace weir::cli
