#include "cli/debug_options.hpp"

#include "driver/abi/notices.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

std::string parse_tool(const std::string& text) {
  if (trimmed(text).empty()) refuse("the command is empty");
  return std::string(trimmed(text));
}

}  // namespace

void add_debug_options(Command& command, launch::Job& job) {
  launch::Debugging& debugging = job.debugging;
  command.option("--mpi", "WHOSE",
                 "weir (default) stands in for the program's MPICH; own leaves the program its MPI; none is "
                 "for a program that does not communicate",
                 [&](const auto& text) {
                   const Words names(launch::mpi_names.begin(), launch::mpi_names.end());
                   job.mpi = static_cast<launch::Mpi>(choose(text, names));
                 });
  command.option("--wrapper", "COMMAND", "Runs each rank under this, such as 'valgrind -q'",
                 [&](const auto& text) { debugging.wrapper = parse_tool(text); });
  command.option("--gdb", "RANK", "Runs this rank under gdb; simulated time waits for it",
                 [&](const auto& text) { debugging.rank = parse_count(text, 0, max_ranks - 1); });
  command.option("--debugger", "COMMAND", "What --gdb starts, with its options (default: gdb -q)",
                 [&](const auto& text) { debugging.debugger = parse_tool(text); });
  command.option("--stop-after", "TIME", "Ends the run at this simulated time, such as 2ms, with a report",
                 [&](const auto& text) {
                   debugging.stop_after = parse_time(text, std::chrono::nanoseconds(1), abi::end_of_time / 2);
                 });
}

void check_debug_options(const RunOptions& run) {
  const launch::Debugging& debugging = run.job.debugging;
  if (!debugging.rank && debugging.debugger != launch::Debugging().debugger)
    refuse("--debugger needs --gdb RANK, for the rank to debug");
  if (debugging.rank && *debugging.rank >= run.machine.ranks)
    refuse("--gdb: there is no rank {}; the last is {}", *debugging.rank, run.machine.ranks - 1);
  if (debugging.rank && !debugging.wrapper.empty()) refuse("--gdb and --wrapper cannot go together");
}

}  // namespace weir::cli
