#include "rtl-sim/topology/placement.hpp"

#include <numeric>
#include <random>

#include "rtl-sim/topology/text_file.hpp"

namespace weir::sim {
namespace {

using Hosts = std::vector<manager::HostId>;

// The standard fixes the engine's numbers, but not what std::shuffle or a distribution makes of them.
void shuffle(Hosts& hosts, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  for (std::size_t first = 0; first < hosts.size(); ++first) {
    std::swap(hosts[first], hosts[first + random() % (hosts.size() - first)]);
  }
}

// Lines past the last rank need only be well formed, so that one file serves runs of any size.
Hosts read_hosts(const std::string& path, Rank ranks, std::size_t hosts) {
  Hosts placed;
  std::vector<std::size_t> named_on(hosts);
  for_each_line(path, "--placement (packed, random or a file)", [&](const Line& line) {
    if (placed.empty() && line.is_header("weir-placement")) return;
    const unsigned host = line.whole_number(0, "a host");
    if (line.words.size() != 1) line.fail("expected one host a line, the first for rank 0");
    if (placed.size() == ranks) return;
    if (host >= hosts) {
      line.fail(fmt::format("there is no host {}: the network's are 0 to {}; topology.hosts asks for more",
                            host, hosts - 1));
    }
    if (named_on[host] != 0) line.fail(fmt::format("host {} is taken by line {}", host, named_on[host]));
    named_on[host] = line.number;
    placed.push_back(host);
  });
  if (placed.size() < ranks) {
    reject("--placement: {} names {}, but there are {}", path, count_of(placed.size(), "host"),
           count_of(ranks, "rank"));
  }
  return placed;
}

}  // namespace

Hosts place_ranks(const std::string& placement, Rank ranks, std::size_t hosts, std::uint64_t seed) {
  if (placement != "packed" && placement != "random") return read_hosts(placement, ranks, hosts);
  Hosts placed(hosts);
  std::iota(placed.begin(), placed.end(), 0);
  if (placement == "random") shuffle(placed, seed);
  placed.resize(ranks);
  return placed;
}

}  // namespace weir::sim
