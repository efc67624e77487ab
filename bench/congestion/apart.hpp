// Runs an experiment in a process of its own, for SystemC elaborates only once.
#pragma once

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace weir::experiments {

template <class Experiment, class... Arguments>
auto apart(Experiment experiment, const Arguments&... arguments) {
  using Result = decltype(experiment(arguments...));
  static auto* const shared = static_cast<Result*>(
      mmap(nullptr, sizeof(Result), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    try {
      *shared = experiment(arguments...);
      std::_Exit(0);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
      std::_Exit(1);
    }
  }
  if (int status = 0; child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
    throw std::runtime_error("an experiment failed");
  return *shared;
}

}  // namespace weir::experiments
