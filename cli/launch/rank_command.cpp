#include "cli/launch/rank_command.hpp"

#include <fmt/core.h>

namespace weir::launch {
namespace {

// The shell splits and expands the user's text, and then makes way for the tool.
std::vector<std::string> through_shell(const std::string& tool) {
  return {"/bin/sh", "-c", fmt::format("exec {} \"$@\"", tool), "weir"};
}

std::vector<std::string> debugger_words(const std::string& debugger, Environment& environment) {
  std::vector<std::string> words = through_shell(debugger);
  for (const char* name : {"LD_PRELOAD", "LD_AUDIT", "LD_LIBRARY_PATH"}) {
    const auto variable = environment.extract(name);
    if (variable)
      words.insert(words.end(), {"-iex", fmt::format("set environment {}={}", name, variable.mapped())});
    if (const char* users = std::getenv(name)) environment[name] = users;
  }
  words.insert(words.end(), {"-return-child-result", "--args"});
  return words;
}

}  // namespace

std::vector<std::string> rank_command(const Job& job, Rank rank, Environment& environment) {
  const Debugging& debugging = job.debugging;
  std::vector<std::string> words;
  if (rank == debugging.rank) {
    words = debugger_words(debugging.debugger, environment);
  } else if (!debugging.wrapper.empty()) {
    words = through_shell(debugging.wrapper);
  }
  words.insert(words.end(), job.command.begin(), job.command.end());
  return words;
}

}  // namespace weir::launch
