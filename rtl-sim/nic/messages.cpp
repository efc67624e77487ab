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
  hw::MessageHeader header = header_of(hw::Opcode::send, send.envelope, length);
  if (send.receipt != 0) {
    while (header.offer == 0) header.offer = ledger_.take_number();  // 0 asks for none
    receipts_.emplace(offer_key(send.peer, header.offer), send.receipt);
  }
  enqueue(send.peer, {header, length, DmaReader(std::move(bytes)), this});
}

void Messages::execute(const abi::Offer& offer) {
  hw::MessageHeader header = header_of(hw::Opcode::offer, offer.envelope, offer.length);
  header.offer = ledger_.open(offer);
  enqueue(offer.peer, {header, 0, {}});
}

void Messages::execute(const abi::Fetch& fetch) {
  if (fetch.length == 0) wiring_.raise(done(fetch.cookie, false));
  request(fetch, done(fetch.cookie, false));
}

void Messages::request(const abi::Fetch& fetch, const std::optional<abi::Event>& report) {
  const congestion::Start start =
      await(offer_key(fetch.peer, fetch.offer), fetch.address, fetch.length, report);
  enqueue(fetch.peer, {{.opcode = hw::Opcode::fetch,
                        .length = fetch.length,
                        .offer = fetch.offer,
                        .data = start.advance,
                        .flags = start.is_clear},
                       0,
                       {}});
}

congestion::Start Messages::await(std::uint64_t key, std::uint64_t address, std::uint64_t length,
                                  const std::optional<abi::Event>& report) {
  if (length != 0 &&
      !fetches_.emplace(key, Fetching{DmaWriter(wiring_.host(), address, length), length, report}).second)
    throw std::invalid_argument(fmt::format("rank {} fetched a message twice", wiring_.rank()));
  Transmitter& link = wiring_.transmitter();
  return link.scheme().invite(link.now(), length, std::exchange(awaited_, awaited_ + length));
}

void Messages::enqueue(Rank peer, Outgoing message, congestion::Start start) {
  message.header.source_function = surroundings_.function_of(wiring_.rank());
  message.header.destination_function = surroundings_.function_of(peer);
  flows_.send(surroundings_.network.placement[peer], std::move(message), start);
}

void Messages::sent(const Outgoing& message) {
  if (message.header.opcode == hw::Opcode::bulk && message.header.data == bulk_of_read)
    return report_read(message);
  if (message.header.opcode == hw::Opcode::bulk)
    return wiring_.raise(done(message.cookie, message.data.faulted()));
  if (const auto drained = ledger_.drain(message.header.length)) wiring_.raise(*drained);
}

void Messages::receive(const hw::MessageHeader& header, const Payload& payload) {
  const Rank peer = surroundings_.rank_at(header.source, header.source_function);
  if (header.opcode == hw::Opcode::send) return receive_send(peer, header, payload);
  if (header.opcode == hw::Opcode::fetch) return receive_fetch(peer, header);
  if (header.opcode == hw::Opcode::bulk) return receive_bulk(peer, header, payload);
  if (header.opcode == hw::Opcode::write) return receive_write(peer, header, payload);
  if (header.opcode == hw::Opcode::read) return receive_read(peer, header, payload);
  if (header.opcode == hw::Opcode::written) return receive_receipt(peer, header);
  wiring_.raise(abi::Offered{peer, envelope_of(header), header.offer, header.length});
}

// The packets of a peer's short messages come in order.
std::optional<Bytes> Messages::join_packets(Rank peer, std::size_t length, const Payload& payload) {
  const std::size_t packet_bytes = wiring_.shape().packet_bytes;
  if (length <= packet_bytes) return Bytes(payload.data(), length);

  std::vector<std::byte>& bytes = partial_sends_[peer];
  bytes.insert(bytes.end(), payload.data(), payload.data() + std::min(packet_bytes, length - bytes.size()));
  if (bytes.size() < length) return std::nullopt;
  joined_ = std::move(bytes);
  partial_sends_.erase(peer);
  return joined_;
}

void Messages::receive_send(Rank peer, const hw::MessageHeader& header, const Payload& payload) {
  const std::optional<Bytes> bytes = join_packets(peer, header.length, payload);
  if (!bytes) return;
  wiring_.raise(abi::Received{peer, envelope_of(header)}, *bytes);
  if (header.offer != 0) send_receipt(peer, header.offer, abi::Status::ok);
}

void Messages::receive_fetch(Rank peer, const hw::MessageHeader& header) {
  const abi::Offer offer = ledger_.close(wiring_.rank(), peer, header.offer, header.length);
  if (header.length == 0) return wiring_.raise(done(offer.cookie, false));
  Outgoing bulk{
      {.opcode = hw::Opcode::bulk, .length = header.length, .offer = header.offer, .tag = offer.lane},
      header.length,
      DmaReader(wiring_.host(), offer.address, header.length),
      this,
      offer.cookie};
  if (offer.wants_receipt != 0) {
    receipts_.emplace(offer_key(peer, header.offer), offer.cookie);
    bulk.header.data = bulk_with_receipt;
    bulk.owner = nullptr;
  }
  enqueue(peer, std::move(bulk), {header.flags != 0, static_cast<unsigned>(header.data)});
}

void Messages::receive_bulk(Rank peer, const hw::MessageHeader& header, const Payload& payload) {
  const std::uint64_t key = (header.data == bulk_of_read ? read_key : offer_key)(peer, header.offer);
  Fetching& fetching = fetches_.at(key);
  const std::size_t bytes = std::min<std::uint64_t>(fetching.remaining, wiring_.shape().packet_bytes);
  fetching.data.write({payload.data(), bytes});
  fetching.remaining -= bytes;
  awaited_ -= bytes;
  if (const Transmitter& link = wiring_.transmitter(); link.observer() != nullptr)
    link.observer()->delivered(name_of(header, link.host()), link.now(), bytes);
  if (fetching.remaining != 0) return;

  const bool faulted = fetching.data.faulted() || header.flags == bulk_fault;
  if (const auto* own = fetching.report ? std::get_if<abi::Done>(&*fetching.report) : nullptr) {
    wiring_.raise(done(own->cookie, faulted));
  } else if (fetching.report && !faulted) {
    wiring_.raise(*fetching.report);
  }
  if (header.data == bulk_with_receipt) send_receipt(peer, header.offer, status_of(faulted));
  fetches_.erase(key);
}

void Messages::send_receipt(Rank peer, std::uint32_t number, abi::Status status) {
  enqueue(
      peer,
      {{.opcode = hw::Opcode::written, .offer = number, .flags = static_cast<std::uint8_t>(status)}, 0, {}});
}

// It may also be the refusal of a long write or of a read, which then never flows.
void Messages::receive_receipt(Rank peer, const hw::MessageHeader& header) {
  const auto status = static_cast<abi::Status>(header.flags);
  if (const auto read = fetches_.extract(read_key(peer, header.offer))) {
    awaited_ -= read.mapped().remaining;
    return wiring_.raise(abi::Done{std::get<abi::Done>(*read.mapped().report).cookie, status});
  }
  ledger_.withdraw(peer, header.offer);
  if (const auto receipt = receipts_.extract(offer_key(peer, header.offer)))
    wiring_.raise(abi::Done{receipt.mapped(), status});
}

}  // namespace weir::sim
