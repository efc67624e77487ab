#include "bench/peers/traffic.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

namespace weir::speed {

TrafficRun run_traffic(const Workbench& bench, const Words& arguments) {
  const Usage usage = bench.run({bench.weir("traffic", arguments + Words{"--json"})});
  nlohmann::json report;
  std::istringstream(usage.output) >> report;  // the summary's lines follow it
  const nlohmann::json& traffic = report.at("traffic");
  const nlohmann::json& delivered = traffic.at("workloads").at(0).at("delivered");
  const nlohmann::json& share = delivered.at("link_share");
  return {usage,
          report.at("network").at("hosts"),
          report.at("network").at("switches"),
          traffic.at("simulated_cycles"),
          traffic.at("data_packets"),
          delivered.at("count"),
          delivered.at("bytes"),
          share.is_null() ? 0 : share.get<double>(),
          report.at("simulated_seconds")};
}

Words uniform_traffic(unsigned hosts, unsigned bytes, std::uint64_t cycles) {
  return {"--pattern",  "uniform",
          "-n",         std::to_string(hosts),
          "--size",     std::to_string(bytes),
          "--load",     fmt::format("{}", uniform_load),
          "--warmup",   "600cycles",
          "--duration", fmt::format("{}cycles", cycles)};
}

void check_accepted(const std::string& simulator, double accepted_load) {
  require(std::abs(accepted_load / uniform_load - 1) <= 0.05,
          "{} accepted a load of {:.3f}, not {}: it is saturated, or --length is too small", simulator,
          accepted_load, uniform_load);
}

}  // namespace weir::speed
