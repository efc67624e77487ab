// The options that commands share, checked and in their final types.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "cli/command.hpp"
#include "cli/launch/job.hpp"

namespace weir::cli {

// The machine, and where the ranks sit on it.
struct MachineOptions {
  Rank ranks = 1;
  Rank ranks_per_host = 1;
  std::string platform = "default";
  std::vector<std::string> assignments;
  std::string placement = "packed";
  std::uint64_t seed = 1;
  std::string background;  // a file of flows; empty if there is none
  std::string sharp;       // the SHArP-like mode whose limits are in force, if any
};

struct WaveOptions {
  std::string of;  // a switch, as the user names it; empty if there are no waves
  std::optional<std::pair<Picoseconds, Picoseconds>> window;
};

struct RunOptions {
  MachineOptions machine;
  std::string collectives = "auto";
  launch::Job job;
  std::filesystem::path out;  // empty if the results are not kept
  bool overwrite = false;
  std::filesystem::path replay;  // the results of an earlier run; empty if compute is not replayed
  bool trace = false;
  std::filesystem::path packet_log;  // empty if there is none
  WaveOptions waves;

  // From parse_collectives().
  void set_mode(const std::string& mode);
};

// One of the modes of --collectives, in its proper spelling.
std::string parse_collectives(const std::string& text);

// Each of these adds the options of the one before it too.
void add_machine_options(Command& command, MachineOptions& machine, Rank most_ranks);
void add_simulation_options(Command& command, RunOptions& run, Rank most_ranks);
void add_job_options(Command& command, RunOptions& run);
void add_run_options(Command& command, RunOptions& run);

}  // namespace weir::cli
