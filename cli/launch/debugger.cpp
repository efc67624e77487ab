#include "cli/launch/debugger.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <sstream>

#include "cli/launch/process_table.hpp"

namespace weir::launch {

void hand_over_to_debugger(Rank rank, const std::string& cause, const sim::Channel& channel,
                           Processes& processes, Signals& signals) {
  if (signals.interruption() || !processes.is_alive(rank)) return;
  std::istringstream lines(cause);
  for (std::string line; std::getline(lines, line);) fmt::print(stderr, "weir: {}\n", line);
  fmt::print(stderr, "weir: the run is over; the ranks stay as they are until you quit the debugger\n");

  const pid_t program = channel.slot(rank).pid;
  if (processes.is_of_the_run(program) && !status_of(program).value_or(ProcessStatus{}).is_traced_and_stopped)
    kill(program, SIGINT);
  while (!signals.interruption()) {
    while (processes.reap()) continue;
    if (!processes.is_alive(rank)) return;
    pollfd source{signals.descriptor(), POLLIN, 0};
    poll(&source, 1, -1);
  }
}

}  // namespace weir::launch
