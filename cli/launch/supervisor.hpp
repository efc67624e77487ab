// The launcher's one loop: it runs the keeper, answers PMI, and decides when and why a run ends.
#pragma once

#include "cli/launch/absences.hpp"
#include "cli/launch/journal.hpp"
#include "cli/launch/pmi_server.hpp"

namespace weir::launch {

struct Ending {
  int exit_status = 0;
  std::string cause;
  Picoseconds reached{};  // by the network, if the run was cut short
};

Ending interrupted_by(int signal);

class Supervisor {
 public:
  Supervisor(const Job& job, const Platform& platform, const sim::Channel& channel, Signals& signals,
             Processes& processes, sim::Keeper& keeper, JournalReader* journal,
             std::vector<sim::Descriptor> pmi_sockets);

  Ending run();

 private:
  void step();
  void watch(int descriptor, std::uint32_t events, std::uint32_t source);
  void handle_input(std::chrono::milliseconds timeout);
  void handle_signals();
  void handle_exit(const Processes::Exit& exit);
  void handle_interruption(int signal);
  void handle_abort(Rank rank, int code);
  void report_stuck(const std::string& reason);
  void end_with_report(Ending ending);
  void end(Ending ending);

  const Job& job_;
  const Platform& platform_;
  const sim::Channel& channel_;
  Signals& signals_;
  Processes& processes_;
  sim::Keeper& keeper_;
  JournalReader* journal_;  // may be null
  PmiServer pmi_;
  Absences absences_;
  sim::Descriptor epoll_;
  std::chrono::steady_clock::time_point next_progress_, next_audit_;

  std::optional<Ending> ending_;
  std::map<Rank, Ending> late_failures_;  // after MPI_Finalize, which let the other ranks finish
};

}  // namespace weir::launch
