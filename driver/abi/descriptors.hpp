// What a host and its NIC say to each other. A record in a ring is one of these structs and its inline bytes.
#pragma once

#include <cstdint>
#include <variant>

#include "driver/abi/units.hpp"
#include "hw/formats.hpp"

namespace weir::abi {

// The most bytes that follow a record. Longer data moves by DMA.
inline constexpr std::size_t max_inline_bytes = 8192;

// The longest message, and the longest vector of a collective.
inline constexpr std::uint64_t max_length = (1ULL << 40) - 1;

// A host lets at most this much of its Sends wait in the NIC, each counted by send_queue_cost().
inline constexpr std::uint64_t send_queue_bytes = 256 << 10;
constexpr std::uint64_t send_queue_cost(std::size_t inline_bytes) { return inline_bytes + 64; }

// Whether messages between two ranks bypass the NIC. A rank that has a host to itself sends to itself through
// it.
constexpr bool share_memory(Rank one, Rank other, Rank ranks_per_host) {
  return ranks_per_host > 1 && one / ranks_per_host == other / ranks_per_host;
}

// Chosen by the host and returned in Done.
using Cookie = std::uint64_t;

// A host's own name for a group. It is never used twice.
using GroupHandle = std::uint32_t;

// A rank's endpoints are numbered from 0.
inline constexpr unsigned endpoint_bits = 3, max_endpoints = 1U << endpoint_bits;

// Carried with a message; it means nothing to the NIC.
struct Envelope {
  std::uint64_t tag;
  std::uint64_t data;
  std::uint8_t flags;
};

// ---- Commands, from the host. Sends and Offers to one peer arrive in order. A peer may be the host itself.

// Sends the inline bytes. The NIC gives the queue space back with Drained.
struct Send {
  Rank peer;
  Envelope envelope;
  Cookie receipt = 0;  // unless it is 0, Done comes with this cookie when the peer has the message
};

// Announces a long message. Done comes when the peer has fetched it.
struct Offer {
  Rank peer;
  Envelope envelope;
  std::uint64_t address, length;
  Cookie cookie;
  std::uint64_t lane = 0;          // the data of one lane to one peer is one flow, and leaves in order
  std::uint8_t wants_receipt = 0;  // with 1, Done waits until the last byte has arrived, not only left
};

// Takes the first `length` bytes of an Offered message, possibly none, and ends the offer.
struct Fetch {
  Rank peer;
  std::uint32_t offer;
  std::uint64_t address, length;
  Cookie cookie;
};

// Enters a group of two or more ranks of different hosts, listed inline as uint16. It has no Done and claims
// nothing in a switch. A rank's n-th Join with this key and these members meets the n-th of every other
// member.
struct Join {
  GroupHandle group;
  std::uint64_t key;
};

// Takes effect after the group's earlier collectives. It has no Done.
struct Leave {
  GroupHandle group;
};

// A run of a collective's vector, and where it lies in the host. Address 0 means inline: after the command
// for what is given, after Done for what is taken.
struct Part {
  std::uint64_t offset, length, address;
};

// Every collective is one vector of signature.length bytes. The switches combine, with signature.op, what the
// members give (zeros elsewhere), and each member receives the part that it takes. The two parts may share
// memory if no byte is taken to an address that a later offset gives.
struct Collective {
  GroupHandle group;
  std::uint64_t sequence;  // counts the group's collectives from 0, refused ones included
  hw::Signature signature;
  Part gives, takes;
  Cookie cookie;
};

// The bits of Expose::rights and Expose::reported.
inline constexpr std::uint8_t remote_read = 1, remote_write = 2;

// Lets peers reach a region through an endpoint, in place of any that has its key there. Done comes when they
// can.
struct Expose {
  std::uint64_t key;
  std::uint64_t address, length;
  std::uint64_t base;  // what peers call its first byte
  std::uint8_t endpoint;
  std::uint8_t rights;
  std::uint8_t reported;  // the accesses that raise Accessed
  Cookie cookie;
};

// Done comes when no more accesses can begin. Those that have begun go on.
struct Hide {
  std::uint64_t key;
  std::uint8_t endpoint;
  Cookie cookie;
};

// A place in a peer's region.
struct Remote {
  std::uint64_t key, position;
  std::uint8_t endpoint, own_endpoint;
};

// Up to max_inline_bytes are inline, and the address is not used. Done comes when the bytes are in the peer's
// memory.
struct Write {
  Rank peer;
  Remote to;
  std::uint64_t address, length;
  std::uint8_t has_data;  // 1 raises Accessed with `data`, whatever the region reports
  std::uint64_t data;
  Cookie cookie;
};

struct Read {
  Rank peer;
  Remote from;
  std::uint64_t address, length;
  Cookie cookie;
};

using Command = std::variant<Send, Offer, Fetch, Join, Leave, Collective, Expose, Hide, Write, Read>;

// ---- Events, from the NIC.

// A short message, inline.
struct Received {
  Rank peer;
  Envelope envelope;
};

struct Offered {
  Rank peer;
  Envelope envelope;
  std::uint32_t offer;
  std::uint64_t length;
};

// Every member of a collective gets the same no_entry, no_window, broken or mismatch.
enum class Status : std::uint8_t {
  ok,
  no_entry,   // a group table is full; no buffer was touched
  no_window,  // no stream window is free; no buffer was touched
  broken,     // the group had a mismatch before; no buffer was touched
  mismatch,   // the members disagreed on the signature
  fault,      // a buffer is not in the host's memory
  denied,     // the peer has no region with this key, these bytes and this right
};

// The collectives of one group are Done in order.
struct Done {
  Cookie cookie;
  Status status;
  // With no_entry, all collectives of the group before this sequence number will be refused too; with
  // no_window, all that need a window. The host need not post them.
  std::uint64_t refused_until;
};

// Sends that cost this much have left. It comes whenever a quarter of the queue has.
struct Drained {
  std::uint64_t bytes;
};

// A peer has written to a region, or the last byte that it reads has left.
struct Accessed {
  Rank peer;
  Remote place;        // as the peer named it
  std::uint8_t right;  // remote_read or remote_write
  bool has_data;
  std::uint64_t length, data;
};

using Event = std::variant<Received, Offered, Done, Drained, Accessed>;

// Up to four rounds of a group's own slots beat a host algorithm; a longer vector needs a window.
constexpr bool needs_window(const hw::Configuration& switches, std::uint64_t length) {
  return length > 4ULL * switches.group_slots * switches.slot_bytes;
}

}  // namespace weir::abi
