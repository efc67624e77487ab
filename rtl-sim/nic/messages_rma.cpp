// Remote reads and writes, which the target's NIC serves with no help from its host.
//
//   short write   write with the bytes ->, <- written
//   long write    write ->, <- fetch, bulk ->, <- written
//   read          read ->, <- bulk
//
// A refusal is a `written` too. A request has the key in its tag and the position in its data, so the data
// for the target's completion queue leads the payload.
#include <algorithm>
#include <cstring>

#include "rtl-sim/nic/messages.hpp"

namespace weir::sim {
namespace {

// The flags of a request: these, and the two endpoints. The data of a read is the advance of its bulk.
constexpr std::uint8_t is_clear_flag = 1, has_data_flag = 2;
constexpr unsigned endpoint_shift = 2, own_endpoint_shift = endpoint_shift + abi::endpoint_bits;
static_assert(own_endpoint_shift + abi::endpoint_bits <= 8);

hw::MessageHeader request_of(hw::Opcode opcode, const abi::Remote& place, std::uint64_t length,
                             std::uint32_t number, unsigned flags) {
  flags |= place.endpoint << endpoint_shift | place.own_endpoint << own_endpoint_shift;
  return {.opcode = opcode,
          .length = length,
          .offer = number,
          .tag = place.key,
          .data = place.position,
          .flags = static_cast<std::uint8_t>(flags)};
}

abi::Accessed access_of(Rank peer, const hw::MessageHeader& request, std::uint8_t right) {
  const auto endpoint_at = [&](unsigned shift) -> std::uint8_t {
    return (request.flags >> shift) % abi::max_endpoints;
  };
  return {peer,
          {request.tag, request.data, endpoint_at(endpoint_shift), endpoint_at(own_endpoint_shift)},
          right,
          right == abi::remote_write && (request.flags & has_data_flag) != 0,
          request.length};
}

}  // namespace

void Messages::execute(const abi::Write& write, InlineBytes bytes) {
  const bool is_long = write.length > abi::max_inline_bytes;
  const std::uint32_t number =
      is_long ? ledger_.open({write.peer, {}, write.address, write.length, write.cookie, 0, 1})
              : ledger_.take_number();
  receipts_.emplace(offer_key(write.peer, number), write.cookie);

  if (is_long) bytes = {};
  if (write.has_data != 0) {
    std::vector<std::byte> payload(sizeof write.data + bytes.length);
    std::memcpy(payload.data(), &write.data, sizeof write.data);
    std::copy_n(bytes.padded.data(), bytes.length, payload.begin() + sizeof write.data);
    bytes = InlineBytes(payload, wiring_.shape());
  }
  const std::uint64_t carried = bytes.length;
  const unsigned flags = write.has_data != 0 ? has_data_flag : 0;
  enqueue(write.peer, {request_of(hw::Opcode::write, write.to, write.length, number, flags), carried,
                       DmaReader(std::move(bytes))});
}

void Messages::receive_write(Rank peer, const hw::MessageHeader& header, const Payload& payload) {
  abi::Accessed access = access_of(peer, header, abi::remote_write);
  const bool is_long = header.length > abi::max_inline_bytes;
  const std::size_t lead = access.has_data ? sizeof access.data : 0;
  const std::optional<Bytes> bytes = join_packets(peer, lead + (is_long ? 0 : header.length), payload);
  if (!bytes) return;
  if (access.has_data) std::memcpy(&access.data, bytes->data(), lead);

  const std::optional<Regions::Grant> grant = regions_.admit(access);
  if (!grant) return send_receipt(peer, header.offer, abi::Status::denied);
  if (header.length != 0 && grant->address == 0) return send_receipt(peer, header.offer, abi::Status::fault);
  if (is_long) return request({peer, header.offer, grant->address, header.length}, grant->report);

  const bool faulted = header.length != 0 && !wiring_.host().write(grant->address, bytes->subspan(lead));
  if (grant->report && !faulted) wiring_.raise(*grant->report);
  send_receipt(peer, header.offer, status_of(faulted));
}

void Messages::execute(const abi::Read& read) {
  const std::uint32_t number = ledger_.take_number();
  if (read.length == 0) receipts_.emplace(offer_key(read.peer, number), read.cookie);
  const congestion::Start start =
      await(read_key(read.peer, number), read.address, read.length, done(read.cookie, false));
  const unsigned flags = (start.is_clear ? is_clear_flag : 0) | (start.advance != 0 ? has_data_flag : 0);
  const Bytes advance = std::as_bytes(std::span(&start.advance, start.advance != 0 ? 1 : 0));
  enqueue(read.peer, {request_of(hw::Opcode::read, read.from, read.length, number, flags), advance.size(),
                      DmaReader(InlineBytes(advance, wiring_.shape()))});
}

void Messages::receive_read(Rank peer, const hw::MessageHeader& header, const Payload& payload) {
  const abi::Accessed access = access_of(peer, header, abi::remote_read);
  const std::optional<Regions::Grant> grant = regions_.admit(access);
  if (!grant) return send_receipt(peer, header.offer, abi::Status::denied);
  if (header.length == 0) {
    if (grant->report) wiring_.raise(access);
    return send_receipt(peer, header.offer, abi::Status::ok);
  }
  const std::uint64_t key = offer_key(peer, header.offer);
  if (grant->report) reads_.emplace(key, access);
  congestion::Start start{.is_clear = (header.flags & is_clear_flag) != 0};
  if ((header.flags & has_data_flag) != 0) std::memcpy(&start.advance, payload.data(), sizeof start.advance);
  enqueue(peer,
          {{.opcode = hw::Opcode::bulk, .length = header.length, .offer = header.offer, .data = bulk_of_read},
           header.length,
           DmaReader(wiring_.host(), grant->address, header.length),
           this,
           key},
          start);
}

void Messages::report_read(const Outgoing& bulk) {
  const auto read = reads_.extract(bulk.cookie);
  if (read && !bulk.data.faulted()) wiring_.raise(read.mapped());
}

}  // namespace weir::sim
