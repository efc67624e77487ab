#include "cli/machine.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "rtl-sim/platform/platform_json.hpp"
#include "rtl-sim/platform/resolve.hpp"
#include "rtl-sim/topology/text_file.hpp"
#include "rtl-sim/topology/topology.hpp"
#include "rtl-sim/traffic/files.hpp"

namespace weir::cli {
namespace {

manager::Network network_of(const Platform& platform, const MachineOptions& options) {
  traffic::Flows background;
  if (!options.background.empty()) {
    background = traffic::parse_flows(
        options.background, sim::read_text(options.background, "--background", traffic::max_file_bytes),
        max_hosts);
  }
  manager::Network network = sim::build_network(platform, options.ranks, options.placement, options.seed,
                                                options.ranks_per_host, traffic::ends_of(background));
  network.background = std::move(background);
  return network;
}

}  // namespace

Machine::Machine(const MachineOptions& options)
    : platform(platform::resolve(options.platform, options.assignments, options.sharp)),
      network(network_of(platform, options)) {}

std::string Machine::description() const {
  const std::size_t ranks = network.placement.size();
  const std::string sharing =
      network.ranks_per_host == 1 ? "" : fmt::format(", {} a host", network.ranks_per_host);
  return fmt::format(
      "{} rank{}{}; {}; {:.4g} Gb/s links{}", ranks, ranks == 1 ? "" : "s", sharing, network.description,
      platform::link_rate(platform) * 8e-9,
      platform.sharp.in_force ? "; SHArP's limits on Weir's links, no measurement of SHArP" : "");
}

Json Machine::json() const {
  const Json wiring{{"description", network.description},
                    {"hosts", network.hosts.size()},
                    {"switches", network.switches.size()},
                    {"virtual_channels", network.vcs},
                    {"link_bytes_per_second", platform::link_rate(platform)},
                    {"ranks_per_host", network.ranks_per_host},
                    {"sharp_limits", platform.sharp.in_force},
                    {"placement", network.placement}};
  return {{"platform", platform::as_json(platform)}, {"network", wiring}};
}

std::string json_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace weir::cli
