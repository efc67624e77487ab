#include "rtl-sim/traffic/run.hpp"

#include "rtl-sim/fabric/kernel.hpp"
#include "rtl-sim/fabric/run_error.hpp"
#include "rtl-sim/traffic/hosts.hpp"
#include "rtl-sim/traffic/loads.hpp"

namespace weir::traffic {
namespace {

// False if it was stopped.
bool run_to_end(Hosts& hosts, const Observer& observer) {
  std::chrono::steady_clock::time_point next_look;
  do {
    if (const auto now = std::chrono::steady_clock::now(); observer.goes_on && now >= next_look) {
      if (!observer.goes_on(sim::simulated_time())) return false;
      next_look = now + observer.look_every;
    }
  } while (hosts.advance());
  return true;
}

}  // namespace

Outcome run(const Workload& workload, const Platform& platform, const manager::Network& network,
            const Observer& observer) {
  Hosts hosts(platform, network, workload.warm_up, workload.duration, observer.fabric);
  Random random(workload.seed);
  std::vector<std::unique_ptr<Load>> loads;
  hosts.hold();
  for (const Part& part : workload.parts) {
    const Setting setting{hosts, random.split(), observer.on_flow};
    loads.push_back(std::visit([&](const auto& described) { return make_load(described, setting); }, part));
  }
  hosts.release({});

  Outcome outcome;
  try {
    if (run_to_end(hosts, observer)) {
      for (const auto& load : loads) outcome.parts.push_back(load->figures());
      outcome.simulated = hosts.ends_at();
    }
  } catch (const sim::RunError& error) {
    outcome = {.failure = error.what()};
  }
  outcome.simulated = std::max(outcome.simulated, hosts.last_event());
  for (const auto& load : loads) {
    if (const CollectiveTally tally = load->tally(); tally.calls != 0) outcome.collectives.push_back(tally);
  }
  outcome.fabric = hosts.counters();
  return outcome;
}

}  // namespace weir::traffic
