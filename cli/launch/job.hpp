// Runs a program's ranks on a simulated network, from their start to the last one's end.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rtl-sim/fabric/fabric.hpp"

namespace weir::launch {

enum class Compute : std::uint8_t { measured, none };

// Weir's MPI stands in for the program's; or the program keeps its own; or it is not meant to communicate.
enum class Mpi : std::uint8_t { weir, own, none };
inline constexpr std::array mpi_names{"weir", "own", "none"};

// The wrapper and the debugger are text for a shell.
struct Debugging {
  std::string wrapper;       // in front of every rank's command; or empty
  std::optional<Rank> rank;  // that runs under the debugger
  std::string debugger = "gdb -q";
  std::optional<Picoseconds> stop_after;
};

class JournalListener;
struct Outcome;

struct Job {
  std::vector<std::string> command;
  std::map<std::string, std::string> environment;  // on top of the launcher's own
  Compute compute = Compute::measured;
  std::uint64_t seed = 1;              // of host.noise
  std::vector<std::string> recording;  // of each rank's compute, to replay; or empty
  JournalListener* journal = nullptr;  // null if the ranks keep none
  Mpi mpi = Mpi::weir;
  Debugging debugging;
  std::FILE* packet_log = nullptr;
  sim::Recorders recorders;
  std::vector<std::string> unfinished_files;  // to be removed if the launcher is killed

  // Called a few times a wall-clock second with the simulated time reached, if set.
  std::function<void(Picoseconds)> on_progress;

  // Building the network cannot be broken off. An interruption meanwhile kills the ranks, calls this on
  // another thread if it is set, and ends the process with the outcome's status.
  std::function<void(const Outcome&)> on_abandoned;
};

// The collectives of one kind that took one path. Each figure is that of the rank where it is largest.
struct CollectiveRow {
  std::string name, path, algorithm, reason;
  std::uint64_t calls = 0, bytes = 0;
  Picoseconds time{};
};

// How the ranks' calls fitted the recording that they replayed.
struct ReplayFit {
  bool is_realigned = false;
  Picoseconds misfit{};  // of the rank where it is largest
  Rank diverged_ranks = 0;
  std::string divergence;  // of the first of them
};

struct Outcome {
  int exit_status = 0;
  std::string cause;        // why the run ended early, in lines for the user; empty if it did not
  Picoseconds simulated{};  // the latest clock of any rank
  bool deterministic = true;
  std::string warning;  // in lines for the user; or empty

  // Each of the rank where it is largest.
  Picoseconds compute{};            // charged for bursts outside MPI
  Picoseconds too_short_compute{};  // in bursts that counted as zero
  Picoseconds skipped_polling{};    // by which loops of empty polls were moved on
  Picoseconds stretched_polling{};  // the same, of loops that no event ended
  Picoseconds noise{};              // by which work was held up

  ReplayFit replay;
  std::vector<CollectiveRow> collectives;
  sim::FabricCounters fabric;
};

// The network's placement gives the number of ranks. No process is left when this returns or throws. It
// throws std::invalid_argument, with a message for the user, if the program cannot be started. Once a
// process.
Outcome run_job(const Job& job, const Platform& platform, const manager::Network& network);

}  // namespace weir::launch
