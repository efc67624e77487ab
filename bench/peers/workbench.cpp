#include "bench/peers/workbench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace weir::speed {

bool Workbench::picks(const std::string& name) const {
  return options_.cases.empty() || std::ranges::count(options_.cases, name) > 0;
}

std::uint64_t Workbench::scaled(double count) const {
  return std::max(1LL, std::llround(count * options_.length));
}

std::string Workbench::write(const std::string& name, const std::string& text) const {
  std::ofstream file(path(name));
  file << text << std::flush;
  require(file.good(), "cannot write {}", path(name).string());
  return path(name);
}

Usage Workbench::run(const Command& command) const {
  if (options_.verbose) fmt::print(stderr, "+ {}\n", fmt::join(command.words, " "));
  Usage usage = run_in(folder_.path(), command, std::chrono::seconds(options_.timeout_seconds));
  if (options_.verbose) {
    fmt::print(stderr, "  {:.3f} CPU-s in {:.3f} s\n", usage.cpu_seconds, usage.wall_seconds);
  }
  return usage;
}

Words Workbench::weir(const std::string& command, const Words& arguments) const {
  Words words{options_.weir, command};
  for (const std::string& assignment : options_.assignments) words = words + Words{"--set", assignment};
  return words + arguments;
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace weir::speed
