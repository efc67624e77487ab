#include "cli/traffic.hpp"

#include <ctime>
#include <fstream>

#include "cli/launch/resources.hpp"
#include "cli/launch/supervisor.hpp"
#include "cli/packet_log_file.hpp"
#include "cli/progress.hpp"
#include "cli/results_folder.hpp"
#include "cli/streams.hpp"
#include "cli/traffic_options.hpp"
#include "cli/traffic_plots.hpp"
#include "cli/traffic_report.hpp"
#include "cli/waves.hpp"
#include "rtl-sim/platform/resolve.hpp"
#include "rtl-sim/traffic/run.hpp"

namespace weir::cli {
namespace {

// Rows are written as they come, for a batch may have any number. The file gets its name at the end.
class FlowsCsv {
 public:
  explicit FlowsCsv(const std::filesystem::path& folder)
      : path_(folder / flows_file), draft_(path_.string() + ".partial") {}

  void add(const traffic::FlowRecord& flow) {
    if (!file_.is_open()) {
      file_.open(draft_);
      file_ << "workload,flow,source,destination,bytes,start_ns,finish_ns,completion_ns\n";
    }
    file_ << fmt::format("{},{},{},{},{},{},{},{}\n", flow.part, flow.number, flow.source, flow.destination,
                         flow.bytes, nanoseconds(flow.start), nanoseconds(flow.finish),
                         nanoseconds(flow.finish - flow.start));
  }

  void keep() {
    if (file_ && !file_.is_open()) return;
    file_.close();
    if (!file_) throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
    std::filesystem::rename(draft_, path_);
  }

 private:
  static std::string nanoseconds(Picoseconds time) {
    return fmt::format("{}.{:03}", time / 1ns, (time % 1ns).count());
  }

  std::filesystem::path path_, draft_;
  std::ofstream file_;
};

// Until the first look, a signal simply ends the process: nothing would be lost.
class Watch {
 public:
  bool goes_on(Picoseconds simulated) {
    if (!signals_) signals_.emplace();
    progress_.show(simulated);
    signal = signals_->interruption();
    return !signal;
  }

  std::optional<int> signal;

 private:
  std::optional<launch::Signals> signals_;
  ProgressLine progress_;
};

launch::Outcome summarise(const traffic::Outcome& outcome, std::optional<int> signal) {
  const launch::Ending ending = signal ? launch::interrupted_by(*signal)
                                       : launch::Ending{outcome.failure.empty() ? 0 : 1, outcome.failure};
  launch::Outcome summary{ending.exit_status, ending.cause, outcome.simulated};
  summary.fabric = outcome.fabric;
  for (const traffic::CollectiveTally& tally : outcome.collectives) {
    summary.collectives.push_back(
        {std::string(tally.name), "switch", "tree", "", tally.calls, tally.bytes, tally.time});
  }
  return summary;
}

int execute(const TrafficOptions& options) {
  RunOptions run = options.run;
  const traffic::Workload workload =
      make_workload(options, platform::resolve(run.machine.platform, run.machine.assignments));
  run.machine.ranks = workload.ranks;
  const Machine machine(run.machine);
  launch::require_room_for_network(machine.network, machine.platform.run.engine != Engine::fast);
  const ResultsFolder results(run, options.file.value_or(""));
  FlowsCsv csv(run.out);
  Waves waves(run, machine);

  const auto started = std::chrono::steady_clock::now();
  auto watch = std::make_unique<Watch>();
  traffic::Observer observer{[&](Picoseconds simulated) { return watch->goes_on(simulated); }};
  const std::shared_ptr<std::FILE> packet_log = open_packet_log(run);
  observer.fabric.packet_log = packet_log.get();
  observer.fabric.recorders = waves.recorders();
  TrafficHistory history(machine);
  if (!run.out.empty()) {
    observer.on_flow = [&](const traffic::FlowRecord& flow) { csv.add(flow); };
    observer.fabric.observer = &history;
  }
  const traffic::Outcome outcome = traffic::run(workload, machine.platform, machine.network, observer);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - started;
  launch::Outcome ending = summarise(outcome, watch->signal);
  flush_packet_log(packet_log.get(), ending);
  const Summary summary{run, machine, ending, wall.count()};
  watch.reset();
  waves.finish(outcome.simulated);

  const TrafficReport report{summary, outcome.parts, static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
  const std::string json = options.json || !run.out.empty() ? report.json() : "";
  if (options.json || ending.exit_status == 0) show(stdout, options.json ? json : report.table());
  show(stderr, fmt::format("{}{}", summary.text(), options.json ? report.notes() : ""));
  results.keep(summary_file, json);
  csv.keep();
  if (!run.out.empty()) keep_plots(results, machine, history, outcome.parts);
  return ending.exit_status;
}

}  // namespace

Action declare_traffic(Command& command) {
  const auto options = std::make_shared<TrafficOptions>();
  command.footer(
      "--size to --members belong to the --pattern before them. With a file, -n is what it needs unless "
      "given.\n\n"
      "Example:\n  weir traffic -n 64 --pattern uniform --load 0.5 --size 1KiB --pattern allreduce --count "
      "10");
  add_traffic_options(command, *options);
  add_packet_log_option(command, options->run);
  add_wave_options(command, options->run);
  return [options, &command] {
    options->run.job.command = command.typed();
    return execute(*options);
  };
}

}  // namespace weir::cli
