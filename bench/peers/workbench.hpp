// What every comparison works with: the user's options, a temporary folder and the programs that run in it.
#pragma once

#include <fmt/core.h>

#include <stdexcept>

#include "bench/peers/process.hpp"
#include "rtl-sim/design/scratch.hpp"

namespace weir::speed {

struct Options {
  std::string weir;
  Words cases;        // none means all
  Words assignments;  // of platform keys, for every run of Weir
  double length = 1;  // scales every run that is not of a fixed size
  unsigned timeout_seconds = 1200;
  bool verbose = false;
};

class Workbench {
 public:
  explicit Workbench(Options options) : options_(std::move(options)) {}

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] bool picks(const std::string& name) const;
  // `count` times the option --length, and at least 1.
  [[nodiscard]] std::uint64_t scaled(double count) const;

  // Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const;
  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_.path() / name; }

  Usage run(const Command& command) const;
  // The command line of `weir COMMAND`, with the user's keys before the case's own arguments.
  [[nodiscard]] Words weir(const std::string& command, const Words& arguments) const;

 private:
  Options options_;
  design::Scratch folder_;
};

Words operator+(Words first, const Words& second);

// No figure is printed for a run that did not do its work.
template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> complaint, Arguments&&... arguments) {
  if (!holds) throw std::runtime_error(fmt::format(complaint, std::forward<Arguments>(arguments)...));
}

}  // namespace weir::speed
