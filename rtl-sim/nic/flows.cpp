#include "rtl-sim/nic/flows.hpp"

#include <algorithm>

#include "hw/configuration.hpp"
#include "rtl-sim/fabric/run_error.hpp"

namespace weir::sim {
namespace {

constexpr unsigned place_bits = 22;
constexpr std::uint32_t place_mask = (1U << place_bits) - 1;

}  // namespace

void Flows::send(manager::HostId destination, Outgoing message, congestion::Start start) {
  hw::MessageHeader& header = message.header;
  header.source = static_cast<std::uint16_t>(transmitter_.host());
  const std::uint64_t kind = is_long(header) ? static_cast<unsigned>(header.opcode) : 0;
  const Key key{destination | std::uint64_t{header.source_function} << 16 |
                    std::uint64_t{header.destination_function} << 24 | kind << 32,
                is_long(header) ? header.tag : 0};
  Flow*& flow = busy_[key];
  if (flow == nullptr) {
    if (idle_.empty()) {
      if (flows_.size() == place_mask) throw RunError("a host has over 4 million flows at once");
      idle_.push_back(flows_.emplace_back(std::make_unique<Flow>(*this, flows_.size())).get());
    }
    flow = idle_.back();
    idle_.pop_back();
    flow->key = key;
    flow->destination = destination;
    if (transmitter_.observer() != nullptr)
      flow->name = is_long(header) ? std::optional(name_of(header, destination)) : std::nullopt;
  }
  if (!is_long(header)) start = {true, flits_for(surroundings_.shape, abi::max_inline_bytes)};
  if (!flow->pace && (is_long(header) || is_past_allowance(destination, message.unsent)))
    flow->pace = transmitter_.scheme().open(transmitter_.now(), start);
  if (header.opcode != hw::Opcode::background) {
    const unsigned packet_bytes = surroundings_.shape.packet_bytes;
    surroundings_.undelivered += message.unsent <= packet_bytes ? 1 : (message.unsent - 1) / packet_bytes + 1;
  }
  flow->queue.push(std::move(message));
  transmitter_.reconsider(*flow);
}

// In each period one longest short message, and a few bare ones, may go to a host with no rate.
bool Flows::is_past_allowance(manager::HostId destination, std::uint64_t bytes) {
  if (transmitter_.now() >= counted_until_) {
    unpaced_flits_.fill(0);
    counted_until_ = transmitter_.now() + hw::rate_period;
  }
  const hw::Configuration& shape = surroundings_.shape;
  const unsigned flit_size = flit_bytes(shape);
  std::uint16_t& flits = unpaced_flits_[destination % unpaced_flits_.size()];
  flits += flits_for(shape, bytes) + 1;
  if (flits * flit_size <= abi::max_inline_bytes + 8 * flit_size) return false;
  flits = 0;
  return true;
}

void Flows::retire(Flow& flow) {
  if (flow.pace) flow.report(0);
  flow.pace.reset();
  flow.id += 1U << place_bits;
  busy_.erase(flow.key);
  idle_.push_back(&flow);
}

void Flows::Flow::report(double rate) const {
  if (name) flows.transmitter_.observer()->allowed(*name, flows.transmitter_.now(), rate);
}

unsigned Flows::Flow::next_flits() const {
  const hw::Configuration& shape = flows.surroundings_.shape;
  if (queue.empty()) return 0;
  return 1 + (queue.front().unsent >= shape.packet_bytes ? shape.packet_flits
                                                         : flits_for(shape, queue.front().unsent));
}

Cycle Flows::Flow::due() const {
  if (pace) return pace->due(next_flits());
  return queue.empty() ? never : 0;
}

std::optional<Packet> Flows::Flow::take_turn(Cycle now) {
  using Kind = congestion::Pace::Turn::Kind;
  if (!pace) {
    Packet packet = next_packet();
    if (queue.empty()) flows.retire(*this);
    return packet;
  }
  const congestion::Pace::Turn turn = pace->take_turn(now, next_flits());
  std::optional<Packet> packet;
  if (turn.kind == Kind::signal) packet = flows.packet_of(turn.signal, destination, id);
  if (turn.kind == Kind::data) {
    packet = next_packet();
    packet->link.paced = true;
    packet->marks.flow = id;
  }
  if (turn.is_last) flows.retire(*this);
  return packet;
}

Packet Flows::Flow::next_packet() {
  const hw::Configuration& shape = flows.surroundings_.shape;
  Outgoing& message = queue.front();
  const std::size_t bytes = std::min<std::uint64_t>(message.unsent, shape.packet_bytes);
  Packet packet{.link = {.kind = hw::PacketKind::message,
                         .flits = flits_for(shape, bytes),
                         .destination = static_cast<std::uint16_t>(destination)}};
  if (bytes != 0) {
    packet.payload = message.data.read(padded_size(shape, bytes), 0, bytes);
    if (message.data.faulted()) message.header.flags = bulk_fault;
  }
  // No one reassembles a background flow, so each packet says how much of it is left.
  if (message.header.opcode == hw::Opcode::background) message.header.length = message.unsent;
  packet.header = message.header;
  message.unsent -= bytes;
  if (message.unsent == 0) {
    if (message.owner != nullptr) message.owner->sent(message);
    queue.pop();
  }
  return packet;
}

Packet Flows::packet_of(congestion::Signal signal, manager::HostId destination, std::uint32_t flow) const {
  signal.header.source = static_cast<std::uint16_t>(transmitter_.host());
  signal.header.flow = flow;
  return {.link = {.kind = hw::PacketKind::rate,
                   .destination = static_cast<std::uint16_t>(destination),
                   .paced = true},
          .header = signal.header,
          .marks = {.congestion = signal.congestion}};
}

void Flows::receive_signal(const Packet& packet) {
  congestion::Signal signal{std::get<hw::RateHeader>(packet.header), packet.marks.congestion};
  const hw::RateHeader& header = signal.header;
  if (!std::exchange(signal.header.is_answer, true)) {
    if (header.later.counted) transmitter_.answer(packet_of(signal, header.source, header.flow));
    return;
  }
  Flow& flow = *flows_.at((header.flow & place_mask) - 1);
  if (flow.id != header.flow || !flow.pace) return;  // it has ended since
  flow.pace->hear(transmitter_.now(), signal);
  flow.report(flow.pace->rate());
  transmitter_.reconsider(flow);
}

void Flows::acknowledge(const Packet& message) {
  if (const std::optional<congestion::Signal> signal =
          transmitter_.scheme().acknowledge(message.marks, message.link.flits + 1)) {
    transmitter_.answer(
        packet_of(*signal, std::get<hw::MessageHeader>(message.header).source, message.marks.flow));
  }
}

}  // namespace weir::sim
