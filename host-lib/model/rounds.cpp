#include "host-lib/model/rounds.hpp"

#include <cmath>

namespace weir::host {
namespace {

// Adjusted to runs under congestion control. Flows that cross one another lose this much of their rate, and
// take the time of so many packets, or of one each, to find their shares. Those of a pipeline keep starting
// and stopping, and lose more.
constexpr double crossing_loss = 1.12, settling_packets = 4, pipeline_loss = 1.2;

// Adjusted too. Long messages that go one way round do not keep their ends in step, so any delay reaches all.
constexpr double drift_loss = 1.2;

}  // namespace

Estimate& Estimate::operator+=(const Estimate& next) {
  return *this = {time + next.time,          cpu + next.cpu,     wire + next.wire,
                  std::max(turn, next.turn), first + next.first, is_cut || next.is_cut};
}

Estimate Estimate::piece_by_piece(double exposed) const {
  Estimate overlapped = *this;
  const auto [less, more] = std::minmax({first, std::max(cpu, wire)});
  if (is_cut) overlapped.time = std::min(time, more + exposed * less);
  return overlapped;
}

double Estimate::pipelined(Size segments) const {
  return time + static_cast<double>(segments - 1) * std::max({cpu, wire, turn / Builder::segments_a_stage});
}

Terrain Terrain::flat(const Costs& costs, const Placement& placement, Cutting cutting) {
  if (placement.consecutive()) return {costs, placement, cutting, placement.members(), placement.most(), 1};
  // Neighbours in rank are on different hosts, and all members of a host use its link.
  return {costs, placement, cutting, placement.members(), 1, placement.most()};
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

bool Terrain::fits_a_host(int skip, int size) const {
  const double span = skip * size * stride_;
  return members_ * stride_ <= members_a_host_ ||
         (span <= members_a_host_ && std::fmod(members_a_host_, span) == 0);
}

// A communicator's hosts are taken to be evenly spread between its first and its last.
const Pattern& Terrain::pattern(int skip, int size) const {
  const int hosts = placement_->hosts();
  const int reach = std::abs(placement_->machine(hosts - 1) - placement_->machine(0));
  const double spread = std::max(1.0, static_cast<double>(reach) / std::max(1, hosts - 1));
  const double apart = skip * stride_ / members_a_host_;
  const double group = apart >= 1 ? size : std::max(2.0, std::ceil(size * apart));
  return costs_->at(static_cast<int>(std::lround(std::max(1.0, apart) * spread)), static_cast<int>(group));
}

// A team on a part of the machine brings only its part of the load.
Route Terrain::route(double switches, double senders, double load, bool one_way) const {
  const double own_load = 1 + (load - 1) * placement_->hosts() / costs_->hosts;
  return {false, costs_->latency_over(switches), lanes_ * senders * own_load, one_way};
}

Route Terrain::shifts(int skip, int peers) const {
  if (members_ * stride_ <= members_a_host_) return {true, costs_->shared_latency};
  // A shift by less than a host's members takes only some of them off it.
  const double apart = skip * stride_, near = std::min<double>(peers, std::floor(members_a_host_ / apart));
  const double senders = (apart * near * (near + 1) / 2 + members_a_host_ * (peers - near)) / peers;
  const Pattern& hosts = pattern(skip, peers + 1);
  return route(hosts.shift_switches, senders, hosts.shift_load, (peers + 1) * skip != members_);
}

Route Terrain::star(int skip, int size) const {
  if (fits_a_host(skip, size)) return {true, costs_->shared_latency};
  const Pattern& hosts = pattern(skip, size);
  // The levels above hide some of the delay of the few groups that lie badly.
  const bool is_top = skip * size >= members_;
  return route(is_top ? hosts.group_switches : (hosts.group_switches + hosts.ring_switches) / 2,
               std::min<double>(stride_, members_a_host_), 1);
}

Route Terrain::groups(int skip, int size) const {
  if (fits_a_host(skip, size)) return {true, costs_->shared_latency};
  const double on_own_host = std::clamp(members_a_host_ / (skip * stride_), 1.0, size / 2.0);
  const Pattern& hosts = pattern(skip, size);
  return route(hosts.group_switches, members_a_host_ * (size - on_own_host) / (size - 1), hosts.group_load);
}

Route Terrain::ring(int size) const {
  if (fits_a_host(1, size)) return {true, costs_->shared_latency};
  const Pattern& hosts = pattern(1, size);
  return route(hosts.ring_switches, std::min<double>(stride_, members_a_host_), hosts.ring_load, size > 2);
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
  // What one member sends to many crosses nothing.
  const bool is_burst = both_ways && piece <= costs.eager_bytes && sends * bytes > 8 * costs.eager_bytes;
  const bool is_paced = costs.paces != 0 && (bytes > costs.packet_bytes || is_burst);
  const bool crosses = is_burst || (receives > 1 && (both_ways || piece <= costs.eager_bytes));
  const double pacing = !is_paced ? 1 : (crosses ? crossing_loss : 1) / (1 - costs.headroom);
  const double drift = route.one_way && piece > costs.eager_bytes ? drift_loss : 1;
  const double wire =
      route.on_host ? 0 : pacing * drift * route.load * std::max(costs.gap, costs.wire_time(piece));
  const double all_wire = std::max(sent, received) * wire;

  double send = o + costs.copy * length, receive = send + combine, time = 0, first = 0;
  if (piece <= costs.eager_bytes) {
    const double first_arrival = send + latency + wire;
    first = first_arrival + receive;
    time = std::max({std::max(both_ways ? sent * send : 0, first_arrival) + received * receive,
                     send + latency + all_wire + receive, first_arrival + (sent - 1) * send + receive});
  } else if (route.on_host) {
    // The receiver copies, and then both ends hear that it has.
    send = 2 * o;
    receive = 3 * o + costs.copy * length + combine;
    time = std::max(sent * o, o + latency) + received * receive + (both_ways ? sent * o : latency);
    if (both_ways && sends == 1) time += latency;
    first = time;
  } else {
    // The offer, the fetch and the data each cross. The sender's NIC answers a fetch by itself, and flows
    // that share a link end together.
    send = 2 * o;
    receive = 3 * o + combine;
    const double on_links = latency - 2 * costs.nic_latency;
    const double settling =
        on_links + (crosses ? std::max(settling_packets, received) * costs.wire_time(costs.packet_bytes) : 0);
    const double handshake = 3 * o + 2 * latency + on_links + (is_paced ? settling : 0);
    first = handshake + wire + o + combine;
    time = std::max({handshake + all_wire + receives * (o + combine),
                     handshake + wire + (received - 1) * receive + o + combine + (sent - 1) * o,
                     both_ways ? sent * send + received * receive : 0});
  }
  const double cpu = both_ways ? sent * send + received * receive : std::max(sent * send, received * receive);
  return {time,
          cpu,
          all_wire * (is_paced && !crosses ? pipeline_loss : 1),
          piece <= costs.eager_bytes && !both_ways ? cpu : time,
          first,
          pieces > 1};
}

}  // namespace weir::host
