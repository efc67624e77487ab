#include "host-lib/model/rounds.hpp"

#include <cmath>

namespace weir::host {
namespace {

// Of a round's distances, so many are looked at.
constexpr int most_samples = 4;

}  // namespace

Estimate& Estimate::operator+=(const Estimate& next) {
  return *this = {time + next.time, cpu + next.cpu, wire + next.wire, std::max(turn, next.turn)};
}

double Estimate::pipelined(Size segments) const {
  return time + static_cast<double>(segments - 1) * std::max({cpu, wire, turn / Builder::segments_a_stage});
}

Terrain Terrain::flat(const Costs& costs, const Placement& placement, Cutting cutting) {
  if (placement.consecutive()) return {costs, placement, cutting, placement.members(), placement.most(), 1};
  // Neighbours in rank are on different hosts, and all members of a host use its link.
  Terrain terrain(costs, placement, cutting, placement.members(), 1, placement.most());
  return terrain;
}

Terrain Terrain::across_hosts(const Costs& costs, const Placement& placement, Cutting cutting, int lanes) {
  return {costs, placement, cutting, placement.hosts(), 1, lanes};
}

Terrain Terrain::on_host(const Costs& costs, const Placement& placement, Cutting cutting) {
  return {costs, placement, cutting, placement.most(), placement.most(), 1};
}

Terrain Terrain::across_groups(int groups) const {
  Terrain across = *this;
  across.members_ = groups;
  across.stride_ *= static_cast<double>(members_) / groups;
  return across;
}

int Terrain::hosts_for(double members) const {
  return static_cast<int>(std::ceil(members * stride_ / members_a_host_ - 1e-9));
}

// The worst link holds up a lone flow, but the flows to several peers even out. A team on a part of the
// machine brings only its part of the load.
double Terrain::load_of(double mean, double most, int peers) const {
  const double load = mean + (most - mean) / std::sqrt(peers);
  return 1 + (load - 1) * placement_->hosts() / costs_->hosts;
}

const Distance& Terrain::block(int members) const {
  const int hosts = std::clamp(hosts_for(members), 1, placement_->hosts());
  const int first = placement_->machine(0);
  return costs_->at(std::max({hosts - 1, std::abs(placement_->machine(hosts - 1) - first),
                              std::abs(placement_->machine(hosts / 2) - first)}));
}

Route Terrain::shifts(int skip, int peers) const {
  if (hosts_for(members_) <= 1) return {true, costs_->shared_latency};
  const int samples = std::min(peers, most_samples);
  double switches = 0, mean = 0, most = 0, senders = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const int members = skip * (1 + (2 * sample + 1) * peers / (2 * samples));
    const int host = std::max(1, hosts_for(members) % placement_->hosts());
    const int apart = placement_->machine(std::min(host, placement_->hosts() - 1)) - placement_->machine(0);
    const Distance& row = costs_->at(apart > 0 ? apart : apart + costs_->hosts);
    switches = std::max(switches, (row.mean_switches + row.most_switches) / 2);
    mean += row.mean_load / samples;
    most += row.most_load / samples;
    senders += std::min<double>(members * stride_, members_a_host_) / samples;
  }
  return {false, costs_->latency_over(switches), lanes_ * senders * load_of(mean, most, peers)};
}

Route Terrain::star(int skip, int size) const {
  const double span = skip * size * stride_;
  const bool fits_a_host = span <= members_a_host_ && std::fmod(members_a_host_, span) == 0;
  if (fits_a_host || hosts_for(members_) <= 1) return {true, costs_->shared_latency};
  return {false, costs_->latency_over(block(skip * size).block_switches),
          lanes_ * std::min<double>(stride_, members_a_host_)};
}

Route Terrain::groups(int skip, int size) const {
  Route route = star(skip, size);
  if (route.on_host) return route;
  const double on_own_host = std::clamp(members_a_host_ / (skip * stride_), 1.0, size / 2.0);
  route.load = lanes_ * members_a_host_ * (size - on_own_host) / (size - 1);
  if (block(skip * size).block_switches == 1) return route;
  // Half of a group's members lie on either side of its middle, so the distances are those of half the
  // shifts.
  const Route shifted = shifts(skip, size / 2);
  route.load = std::max(route.load, shifted.load);
  return route;
}

Estimate Terrain::round(const Route& route, int sends, int receives, Size bytes, bool reduces,
                        bool both_ways) const {
  const Costs& costs = *costs_;
  const Size pieces = !route.on_host || cutting_.on_host ? cutting_.pieces(bytes) : 1;
  const Size piece = divide_up(bytes, pieces);
  const auto length = static_cast<double>(piece);
  const auto sent = static_cast<double>(sends * pieces), received = static_cast<double>(receives * pieces);
  const double o = costs.overhead, latency = route.latency;
  const double combine = reduces ? costs.reduce * length : 0;
  const double wire = route.on_host ? 0 : route.load * std::max(costs.gap, costs.wire_time(piece));
  const double all_wire = std::max(sent, received) * wire;

  double send = o + costs.copy * length, receive = send + combine, time = 0;
  if (piece <= costs.eager_bytes) {
    const double first_arrival = send + latency + wire;
    time = std::max({std::max(both_ways ? sent * send : 0, first_arrival) + received * receive,
                     send + latency + all_wire + receive, first_arrival + (sent - 1) * send + receive});
  } else if (route.on_host) {
    // The receiver copies, and then both ends hear that it has.
    send = 2 * o;
    receive = 3 * o + costs.copy * length + combine;
    time = std::max(sent * o, o + latency) + received * receive + (both_ways ? sent * o : latency);
    if (both_ways && sends == 1) time += latency;
  } else {
    // The offer, the fetch and the data each cross. The sender's NIC answers a fetch by itself, and flows
    // that share a link end together.
    send = 2 * o;
    receive = 3 * o + combine;
    const double handshake = 3 * o + 3 * latency - 2 * costs.nic_latency;
    time = std::max({handshake + all_wire + receives * (o + combine),
                     handshake + wire + (received - 1) * receive + o + combine + (sent - 1) * o,
                     both_ways ? sent * send + received * receive : 0});
  }
  const double cpu = both_ways ? sent * send + received * receive : std::max(sent * send, received * receive);
  return {time, cpu, all_wire, piece <= costs.eager_bytes && !both_ways ? cpu : time};
}

}  // namespace weir::host
