#include "rtl-sim/engines/fast/router.hpp"

#include <algorithm>

namespace weir::sim::fast {
namespace {

// The RTL's pipeline, in cycles.
constexpr Cycle arrival_to_request = 3;
constexpr Cycle grant_to_credit = 2;
constexpr Cycle grant_to_link = 3;
constexpr Cycle credit_to_room = 1;

// weir_segment_queue takes another job while it holds no more than this.
constexpr unsigned roomy_packets = 5, roomy_headers = 30;

// How many turns `position` waits in a round robin of `count` that starts at `first`.
unsigned turns_from(unsigned first, unsigned position, unsigned count) {
  return position >= first ? position - first : position + count - first;
}

}  // namespace

Router::Router(const hw::Configuration& shape, Ports& links)
    : shape_(shape), links_(links), inputs_(shape.ports), outputs_(shape.ports) {
  for (Output& output : outputs_) output.first = shape.ports;
}

// The manager gives every input the same routes.
void Router::write(const hw::PortSet& /*ports*/, const hw::RouteRow& row) {
  if (row.host >= routes_.size()) routes_.resize(row.host + 1);
  routes_[row.host] = row.port;
}

void Router::write(const hw::PortSet& ports, const hw::TurnRow& row) {
  hw::for_each_port(ports, [&](unsigned port) {
    std::vector<std::uint8_t>& turns = inputs_[port].turns;
    if (row.next_vc != 0) turns.resize(std::size_t{shape_.vcs} * shape_.ports);
    if (!turns.empty()) turns[row.vc * shape_.ports + row.port] = row.next_vc;
  });
}

void Router::write(const hw::PortSet& ports, const hw::CreditsRow& row) {
  hw::for_each_port(ports,
                    [&](unsigned port) { outputs_[port].credits[row.vc] = static_cast<int>(row.flits); });
}

void Router::write(const hw::PortSet& ports, const hw::CapacityRow& row) {
  hw::for_each_port(ports, [&](unsigned port) { outputs_[port].share = congestion::FairShare(row); });
}

void Router::receive(unsigned port, Cycle cycle, Packet&& packet) {
  Input& input = inputs_[port];
  const std::uint16_t output = routes_[packet.link.destination];
  const std::uint16_t vc = input.turns.empty() ? 0 : input.turns[packet.link.vc * shape_.ports + output];
  const Cycle ready_at = cycle + arrival_to_request;
  for (Queue& queue : input.queues) {
    if (queue.port == output && queue.vc == vc) return queue.packets.push(ready_at, std::move(packet));
  }
  if (input.queues.empty()) loaded_inputs_.push_back(port);
  input.queues.emplace_back(Queue{output, vc, {}}).packets.push(ready_at, std::move(packet));
  input.wake_at = std::min(input.wake_at, std::max({ready_at, input.free_at, outputs_[output].free_at}));
  next_work_ = std::min(next_work_, input.wake_at);
}

void Router::credit(unsigned port, Cycle cycle, hw::Credit credit) {
  Output& output = outputs_[port];
  output.returning.push(cycle + credit_to_room, credit);
  if (!std::exchange(output.is_starved, false)) return;
  for (const unsigned loaded : loaded_inputs_) {
    Input& input = inputs_[loaded];
    input.wake_at = std::min(input.wake_at, std::max(cycle + credit_to_room, input.free_at));
    next_work_ = std::min(next_work_, input.wake_at);
  }
}

void Router::push_segment(unsigned port, Cycle ready_at, Packet&& packet) {
  Output& output = outputs_[port];
  if (output.segment_count++ == 0) {
    loaded_outputs_.push_back(port);
    next_work_ = std::min(next_work_, std::max(ready_at, output.free_at));
  }
  output.segment_flits += packet.link.flits;
  output.segments.push(ready_at, std::move(packet));
}

bool Router::has_segment_room(unsigned port) const {
  const Output& output = outputs_[port];
  return output.segment_flits <= roomy_packets * shape_.packet_flits && output.segment_count <= roomy_headers;
}

// `now` if the far buffer has room for any packet; else a cycle before which it will not.
Cycle Router::room_at(Output& output, unsigned vc, Cycle now) const {
  while (output.returning.next() <= now) {
    const hw::Credit credit = output.returning.pop();
    output.credits[credit.vc] += credit.flits + 1;
  }
  // The RTL's count lags a grant by a cycle, in which a bare header may have gone.
  const int uncounted = output.granted_at == now - 1 && output.granted_vc == vc ? 1 : 0;
  if (output.credits[vc] + uncounted >= static_cast<int>(shape_.packet_flits) + 2) return now;
  output.is_starved |= output.returning.next() == never;
  return output.returning.next();
}

// Round robin over outputs, then the highest channel.
void Router::choose(unsigned port, Cycle now) {
  Input& input = inputs_[port];
  unsigned best = 0, best_rank = ~0U;
  input.wake_at = never;
  for (unsigned index = 0; index < input.queues.size(); ++index) {
    const Queue& queue = input.queues[index];
    Output& output = outputs_[queue.port];
    Cycle from = std::max(queue.packets.next(), output.free_at);
    if (queue.port + 1U == input.first) from = std::max(from, input.last_won_at + 2);
    if (from <= now) from = room_at(output, queue.vc, now);
    input.wake_at = std::min(input.wake_at, from);
    const unsigned rank = (turns_from(input.first, queue.port, shape_.ports) + 1) * hw::max_vcs - queue.vc;
    if (from == now && rank < best_rank) std::tie(best, best_rank) = std::pair(index, rank);
  }
  if (input.wake_at != now) return;
  input.wake_at = now + 1;
  ask(input.queues[best].port, port, best);
}

void Router::ask(unsigned output_port, unsigned source, unsigned queue) {
  Output& output = outputs_[output_port];
  const unsigned rank = turns_from(output.first, source, shape_.ports + 1);
  if (!output.is_asked) asked_outputs_.push_back(output_port);
  if (!std::exchange(output.is_asked, true) || rank < output.best.rank) output.best = {source, queue, rank};
}

void Router::grant_input(unsigned output_port, Cycle now) {
  Output& output = outputs_[output_port];
  const unsigned port = output.best.source;
  Input& input = inputs_[port];
  Queue& queue = input.queues[output.best.queue];
  Packet packet = queue.packets.pop();
  const hw::Credit freed{std::exchange(packet.link.vc, queue.vc), packet.link.flits};

  // A rate packet takes two cycles, in which its input can ask again, and does not use up the input's turn.
  const bool is_rate = packet.link.kind == hw::PacketKind::rate;
  output.first = is_rate ? port : port + 1;
  output.granted_at = input.last_won_at = now;
  output.granted_vc = queue.vc;
  output.credits[queue.vc] -= packet.link.flits + 1;
  output.free_at = now + packet.link.flits + (is_rate ? 2 : 1);
  input.free_at = input.wake_at = std::max(now + 1, std::min(input.both_free_at, output.free_at));
  input.both_free_at = std::max(input.both_free_at, output.free_at);
  input.first = output_port + 1;
  if (queue.packets.next() == never) {
    std::swap(queue, input.queues.back());
    input.queues.pop_back();
  }
  links_.credit(port, now + grant_to_credit, freed);
  if (auto* header = std::get_if<hw::RateHeader>(&packet.header))
    output.share.pass(now + grant_to_link, *header);
  send(output_port, now, std::move(packet));
}

void Router::grant_segment(unsigned output_port, Cycle now) {
  Output& output = outputs_[output_port];
  Packet packet = output.segments.pop();
  output.first = 0;
  output.free_at = now + packet.link.flits + 1;
  --output.segment_count;
  output.segment_flits -= packet.link.flits;
  output.share.pass(now + grant_to_link, std::get<hw::SegmentHeader>(packet.header), packet.link.flits != 0);
  send(output_port, now, std::move(packet));
}

inline void Router::send(unsigned output_port, Cycle now, Packet&& packet) {
  if (!packet.link.paced) outputs_[output_port].share.meter(now + grant_to_link, packet.link.flits + 1);
  links_.packet(output_port, now + grant_to_link, std::move(packet));
}

void Router::step(Cycle now) {
  for (const unsigned port : loaded_inputs_) {
    if (inputs_[port].wake_at <= now) choose(port, now);
  }
  for (const unsigned port : loaded_outputs_) {
    if (std::max(outputs_[port].segments.next(), outputs_[port].free_at) <= now) ask(port, shape_.ports, 0);
  }
  for (const unsigned port : asked_outputs_) {
    outputs_[port].is_asked = false;
    outputs_[port].best.source == shape_.ports ? grant_segment(port, now) : grant_input(port, now);
  }
  asked_outputs_.clear();
  plan_next_work();
}

void Router::plan_next_work() {
  next_work_ = never;
  std::erase_if(loaded_inputs_, [&](unsigned port) {
    Input& input = inputs_[port];
    if (input.queues.empty()) input.wake_at = never;
    next_work_ = std::min(next_work_, input.wake_at);
    return input.queues.empty();
  });
  std::erase_if(loaded_outputs_, [&](unsigned port) {
    next_work_ = std::min(next_work_, std::max(outputs_[port].segments.next(), outputs_[port].free_at));
    return outputs_[port].segment_count == 0;
  });
}

}  // namespace weir::sim::fast
