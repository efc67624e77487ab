#include "rtl-sim/nic/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace weir::sim {
namespace {

// In the flags of bulk: the sender's buffer could not be read.
constexpr std::uint8_t bulk_fault = 1;

hw::MessageHeader header_of(hw::Opcode opcode, const abi::Envelope& envelope, std::uint64_t length) {
  return {.opcode = opcode,
          .length = length,
          .tag = envelope.tag,
          .data = envelope.data,
          .flags = envelope.flags};
}

abi::Envelope envelope_of(const hw::MessageHeader& header) { return {header.tag, header.data, header.flags}; }

abi::Done done(abi::Cookie cookie, bool faulted) {
  return {cookie, faulted ? abi::Status::fault : abi::Status::ok, 0};
}

}  // namespace

void Messages::execute(const abi::Send& send, InlineBytes bytes) {
  const std::uint64_t length = bytes.length;
  enqueue(send.peer,
          {header_of(hw::Opcode::send, send.envelope, length), length, DmaReader(std::move(bytes)), 0});
}

void Messages::execute(const abi::Offer& offer) {
  hw::MessageHeader header = header_of(hw::Opcode::offer, offer.envelope, offer.length);
  header.offer = next_offer_++;
  offers_.emplace(key(offer.peer, header.offer), offer);
  enqueue(offer.peer, {header, 0, {}, 0});
}

void Messages::execute(const abi::Fetch& fetch) {
  if (fetch.length == 0) {
    wiring_.raise(done(fetch.cookie, false));
  } else {
    fetches_.emplace(
        key(fetch.peer, fetch.offer),
        Fetching{DmaWriter(wiring_.host(), fetch.address, fetch.length), fetch.length, fetch.cookie});
  }
  enqueue(fetch.peer,
          {{.opcode = hw::Opcode::fetch, .length = fetch.length, .offer = fetch.offer}, 0, {}, 0});
}

void Messages::enqueue(Rank peer, Outgoing message) {
  message.header.source = static_cast<std::uint16_t>(directory_.host_of_rank[self_]);
  const bool bulk = message.header.opcode == hw::Opcode::bulk;
  Flow*& flow = busy_flows_[key(peer, bulk ? 1 : 0)];
  if (flow == nullptr) {
    if (idle_flows_.empty()) idle_flows_.push_back(&flows_.emplace_back());
    flow = idle_flows_.back();
    idle_flows_.pop_back();
    flow->owner = this;
    flow->peer = peer;
    flow->is_bulk = bulk;
  }
  flow->queue.push(std::move(message));
  wiring_.wants_link(*flow, hw::PacketKind::message);
}

Packet Messages::Flow::next_packet() {
  const hw::Configuration& shape = owner->wiring_.shape();
  Outgoing& message = queue.front();
  const std::size_t bytes = std::min<std::uint64_t>(message.unsent, shape.packet_bytes);
  Packet packet{.link = {.kind = hw::PacketKind::message,
                         .flits = flits_for(shape, bytes),
                         .destination = static_cast<std::uint16_t>(owner->directory_.host_of_rank[peer])}};
  if (bytes != 0) {
    packet.payload = message.data.read(padded_size(shape, bytes), 0, bytes);
    if (message.data.faulted()) message.header.flags = bulk_fault;
  }
  packet.header = message.header;
  message.unsent -= bytes;
  if (message.unsent == 0) {
    owner->sent(message);
    queue.pop();
  }
  if (queue.empty()) {
    owner->busy_flows_.erase(key(peer, is_bulk ? 1 : 0));
    owner->idle_flows_.push_back(this);
  }
  return packet;
}

void Messages::sent(const Outgoing& message) {
  if (message.header.opcode == hw::Opcode::bulk) wiring_.raise(done(message.cookie, message.data.faulted()));
  if (message.header.opcode != hw::Opcode::send) return;
  drained_ += abi::send_queue_cost(message.header.length);
  if (drained_ >= abi::send_queue_bytes / 4) wiring_.raise(abi::Drained{std::exchange(drained_, 0)});
}

void Messages::receive(const hw::MessageHeader& header, const Payload& payload) {
  const Rank peer = directory_.rank_of_host[header.source];
  switch (header.opcode) {
    case hw::Opcode::send:
      return receive_send(peer, header, payload);
    case hw::Opcode::offer:
      return wiring_.raise(abi::Offered{peer, envelope_of(header), header.offer, header.length});
    case hw::Opcode::fetch:
      return receive_fetch(peer, header);
    case hw::Opcode::bulk:
      return receive_bulk(peer, header, payload);
  }
}

void Messages::receive_send(Rank peer, const hw::MessageHeader& header, const Payload& payload) {
  const abi::Received event{peer, envelope_of(header)};
  const std::size_t packet_bytes = wiring_.shape().packet_bytes;
  if (header.length <= packet_bytes) return wiring_.raise(event, {payload.data(), header.length});

  std::vector<std::byte>& bytes = partial_sends_[peer];
  bytes.insert(bytes.end(), payload.data(),
               payload.data() + std::min(packet_bytes, header.length - bytes.size()));
  if (bytes.size() < header.length) return;
  wiring_.raise(event, bytes);
  partial_sends_.erase(peer);
}

void Messages::receive_fetch(Rank peer, const hw::MessageHeader& header) {
  const auto node = offers_.extract(key(peer, header.offer));
  if (node.empty() || header.length > node.mapped().length) {
    throw std::invalid_argument(fmt::format("rank {} fetched what rank {} had not offered", peer, self_));
  }
  const abi::Offer& offer = node.mapped();
  if (header.length == 0) return wiring_.raise(done(offer.cookie, false));
  enqueue(peer, {{.opcode = hw::Opcode::bulk, .length = header.length, .offer = header.offer},
                 header.length,
                 DmaReader(wiring_.host(), offer.address, header.length),
                 offer.cookie});
}

void Messages::receive_bulk(Rank peer, const hw::MessageHeader& header, const Payload& payload) {
  Fetching& fetching = fetches_.at(key(peer, header.offer));
  const std::size_t bytes = std::min<std::uint64_t>(fetching.remaining, wiring_.shape().packet_bytes);
  fetching.data.write({payload.data(), bytes});
  fetching.remaining -= bytes;
  if (fetching.remaining != 0) return;
  wiring_.raise(done(fetching.cookie, fetching.data.faulted() || header.flags == bulk_fault));
  fetches_.erase(key(peer, header.offer));
}

}  // namespace weir::sim
