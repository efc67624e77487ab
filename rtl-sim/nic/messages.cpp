#include "rtl-sim/nic/messages.hpp"

#include <algorithm>

namespace weir::sim {
namespace {

hw::MessageHeader header_of(hw::Opcode opcode, const abi::Envelope& envelope, std::uint64_t length) {
  return {.opcode = opcode,
          .length = length,
          .tag = envelope.tag,
          .data = envelope.data,
          .flags = envelope.flags};
}

abi::Envelope envelope_of(const hw::MessageHeader& header) { return {header.tag, header.data, header.flags}; }

}  // namespace

void Messages::execute(const abi::Send& send, InlineBytes bytes) {
  const std::uint64_t length = bytes.length;
  enqueue(send.peer,
          {header_of(hw::Opcode::send, send.envelope, length), length, DmaReader(std::move(bytes)), this});
}

void Messages::execute(const abi::Offer& offer) {
  hw::MessageHeader header = header_of(hw::Opcode::offer, offer.envelope, offer.length);
  header.offer = ledger_.open(offer);
  enqueue(offer.peer, {header, 0, {}});
}

void Messages::execute(const abi::Fetch& fetch) {
  if (fetch.length == 0) {
    wiring_.raise(done(fetch.cookie, false));
  } else {
    fetches_.emplace(
        offer_key(fetch.peer, fetch.offer),
        Fetching{DmaWriter(wiring_.host(), fetch.address, fetch.length), fetch.length, fetch.cookie});
  }
  Transmitter& link = wiring_.transmitter();
  const congestion::Start start = link.scheme().invite(link.now(), fetch.length, awaited_);
  awaited_ += fetch.length;
  enqueue(fetch.peer, {{.opcode = hw::Opcode::fetch,
                        .length = fetch.length,
                        .offer = fetch.offer,
                        .data = start.advance,
                        .flags = start.is_clear},
                       0,
                       {}});
}

void Messages::enqueue(Rank peer, Outgoing message, congestion::Start start) {
  message.header.source_function = surroundings_.function_of(wiring_.rank());
  message.header.destination_function = surroundings_.function_of(peer);
  flows_.send(surroundings_.network.placement[peer], std::move(message), start);
}

void Messages::sent(const Outgoing& message) {
  if (message.header.opcode == hw::Opcode::bulk)
    return wiring_.raise(done(message.cookie, message.data.faulted()));
  if (const auto drained = ledger_.drain(message.header.length)) wiring_.raise(*drained);
}

void Messages::receive(const hw::MessageHeader& header, const Payload& payload) {
  const Rank peer = surroundings_.rank_at(header.source, header.source_function);
  if (header.opcode == hw::Opcode::send) return receive_send(peer, header, payload);
  if (header.opcode == hw::Opcode::fetch) return receive_fetch(peer, header);
  if (header.opcode == hw::Opcode::bulk) return receive_bulk(peer, header, payload);
  wiring_.raise(abi::Offered{peer, envelope_of(header), header.offer, header.length});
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
  const abi::Offer offer = ledger_.close(wiring_.rank(), peer, header.offer, header.length);
  if (header.length == 0) return wiring_.raise(done(offer.cookie, false));
  enqueue(peer,
          {{.opcode = hw::Opcode::bulk, .length = header.length, .offer = header.offer, .tag = offer.lane},
           header.length,
           DmaReader(wiring_.host(), offer.address, header.length),
           this,
           offer.cookie},
          {header.flags != 0, static_cast<unsigned>(header.data)});
}

void Messages::receive_bulk(Rank peer, const hw::MessageHeader& header, const Payload& payload) {
  Fetching& fetching = fetches_.at(offer_key(peer, header.offer));
  const std::size_t bytes = std::min<std::uint64_t>(fetching.remaining, wiring_.shape().packet_bytes);
  fetching.data.write({payload.data(), bytes});
  fetching.remaining -= bytes;
  awaited_ -= bytes;
  if (const Transmitter& link = wiring_.transmitter(); link.observer() != nullptr)
    link.observer()->delivered(name_of(header, link.host()), link.now(), bytes);
  if (fetching.remaining != 0) return;
  wiring_.raise(done(fetching.cookie, fetching.data.faulted() || header.flags == bulk_fault));
  fetches_.erase(offer_key(peer, header.offer));
}

}  // namespace weir::sim
