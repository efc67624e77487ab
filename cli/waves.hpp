// --waves and --window: an FST waveform of one switch.
#pragma once

#include "cli/machine.hpp"

namespace weir::sim {
class Replay;
}

namespace weir::cli {

void add_wave_options(Command& command, RunOptions& run);

// `name` is a switch's, or rank:N for the switch of that rank's host.
manager::SwitchId find_switch(const manager::Network& network, const std::string& name);

// Refuses a machine whose switches the design's RTL could not stand in for.
void require_rtl(const Machine& machine);

// A switch's name as the start of a file's, which make and the shell take as one plain word.
std::string file_stem(const manager::Switch& target);

// Does nothing without --waves.
class Waves {
 public:
  // Refuses what cannot be traced, and builds the tracing model if it is not in the cache. --out exists.
  Waves(const RunOptions& options, const Machine& machine);
  ~Waves();

  [[nodiscard]] sim::Recorders recorders() const;
  [[nodiscard]] std::vector<std::string> unfinished_files() const;

  // Once the fabric is gone. Gives the file its name, and says on stderr what it holds.
  void finish(Picoseconds simulated);

 private:
  [[nodiscard]] std::string draft() const { return path_.string() + ".partial"; }

  Picoseconds cycle_, from_{};
  manager::SwitchId switch_ = 0;
  std::filesystem::path path_;
  std::unique_ptr<sim::Replay> replay_;
};

}  // namespace weir::cli
