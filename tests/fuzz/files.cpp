// The targets that read files.
#include "rtl-sim/traffic/files.hpp"

#include <numeric>

#include "rtl-sim/fabric/run_error.hpp"
#include "rtl-sim/platform/resolve.hpp"
#include "rtl-sim/topology/topology.hpp"
#include "rtl-sim/traffic/arrivals.hpp"
#include "rtl-sim/traffic/run.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/files.hpp"

namespace weir::fuzz {
namespace {

// A larger network takes long to build, and shows nothing more.
constexpr unsigned most_hosts = 32;
constexpr unsigned most_turns = 200;

std::string save(const std::string& input, const std::string& name = "input") {
  static const test::TemporaryFolder folder;
  return folder.write(name, input);
}

Platform tiny() { return {.switches = {.configuration = "tiny"}, .manager = {.latency = 100ns}}; }

void run_a_little(const traffic::Workload& work, const Platform& platform, const manager::Network& network) {
  unsigned turns = 0;
  const traffic::Observer observer{[&](Picoseconds) { return ++turns < most_turns; }, {}};
  const traffic::Outcome outcome = traffic::run(work, platform, network, observer);
  if (!outcome.failure.empty()) throw sim::RunError(outcome.failure);
}

// A short flow and a long one, and an allreduce whose result is checked.
void exercise(const Platform& platform, const manager::Network& network) {
  const Rank ranks = network.placement.size();
  traffic::Workload work{ranks,
                         {traffic::Flows{{0, ranks - 1, 100, 0ns}, {ranks - 1, ranks / 2, 9000, 0ns}}}};
  if (ranks > 1) {
    work.parts.emplace_back(traffic::CollectivePattern{hw::Collective::allreduce, 2400, 1, hw::Operator::sum,
                                                       hw::ElementType::int32, 1, ranks});
  }
  run_a_little(work, platform, network);
}

void exercise_if_small(const Platform& platform) {
  const TopologyKeys& keys = platform.topology;
  const double hosts = std::accumulate(keys.shape.begin(), keys.shape.end(), 1.0, std::multiplies());
  // No graph or model that the fuzzer names is opened.
  if (!keys.file.empty() || platform.run.engine != Engine::fast) return;
  if (keys.hosts <= most_hosts && hosts <= most_hosts) exercise(platform, sim::build_network(platform, 6));
}

}  // namespace

void workload(const std::string& input) {
  const traffic::Workload work = traffic::read_workload(save(input), 0);
  const Rank ranks_per_host = work.ranks % 2 == 0 && work.ranks > 2 ? 2 : 1;
  if (work.ranks <= most_hosts / 2)
    run_a_little(work, tiny(), sim::build_network(tiny(), work.ranks, "packed", 1, ranks_per_host));
}

void sizes(const std::string& input) {
  constexpr Rank ranks = 2;
  const traffic::Arrivals arrivals{traffic::Sizes::named(save(input)), 0.5, 1};
  const double flows_a_second = expected_flows(arrivals, ranks, platform::link_rate(tiny()), 1s);
  const auto duration = std::chrono::round<Picoseconds>(std::chrono::duration<double>(4 / flows_a_second));
  if (duration >= 1ns)
    run_a_little({ranks, {arrivals}, {}, duration}, tiny(), sim::build_network(tiny(), ranks));
}

void graph(const std::string& input) {
  const Platform platform{.topology = {.kind = TopologyKind::graph, .file = save(input)},
                          .manager = tiny().manager};
  try {
    const Rank ranks = std::min<std::size_t>(sim::build_network(platform, 1).hosts.size(), 6);
    exercise(platform, sim::build_network(platform, ranks, "random"));
  } catch (const std::invalid_argument& refusal) {
    // Every graph that is well formed has routes.
    require(std::string(refusal.what()).find(platform.topology.file) != std::string::npos, refusal.what());
    throw;
  }
}

void placement(const std::string& input) {
  Platform platform = tiny();
  platform.topology.hosts = 8;
  exercise(platform, sim::build_network(platform, 3, save(input)));
}

void toml_platform(const std::string& input) {
  const bool is_sharp = input.find("[sharp]") != std::string::npos;
  exercise_if_small(platform::resolve(save(input, "input.toml"), {}, is_sharp ? "sharp" : ""));
}

void json_platform(const std::string& input) {
  exercise_if_small(platform::resolve(save(input, "input.json")));
}

void configuration(const std::string& input) {
  exercise_if_small(
      platform::resolve("default", {"manager.latency=100ns", "switch.configuration=" + save(input)}));
}

}  // namespace weir::fuzz
