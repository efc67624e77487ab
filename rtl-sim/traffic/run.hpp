// Runs a workload on a simulated network, with no processes.
#pragma once

#include "rtl-sim/fabric/fabric.hpp"
#include "rtl-sim/traffic/load.hpp"
#include "rtl-sim/traffic/workload.hpp"

namespace weir::traffic {

struct Observer {
  // Called with the simulated time reached, if set. False stops the run.
  std::function<bool(Picoseconds)> goes_on;
  std::chrono::milliseconds look_every{50};  // of wall-clock time
  OnFlow on_flow;                            // if set
  sim::Observation fabric;
};

struct Outcome {
  std::vector<Figures> parts;  // none if the run was stopped or failed
  std::string failure;         // in lines for the user
  std::vector<CollectiveTally> collectives;
  Picoseconds simulated{};
  sim::FabricCounters fabric;
};

// Once a process. Throws std::invalid_argument if the fabric cannot be built.
Outcome run(const Workload& workload, const Platform& platform, const manager::Network& network,
            const Observer& observer = {});

}  // namespace weir::traffic
