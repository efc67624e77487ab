#include "bench/peers/workbench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace weir::speed {

Workbench::Workbench(Options options) : options_(std::move(options)) {
  std::string folder =
      std::filesystem::absolute(std::filesystem::temp_directory_path()) / "weir-speed-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make " + folder);
  }
  folder_ = folder;
}

Workbench::~Workbench() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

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
  Usage usage = run_in(folder_, command, std::chrono::seconds(options_.timeout_seconds));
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
