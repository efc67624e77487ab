// What a rank writes down for the profile and for the recording of its compute. Notes have rings of their
// own and never touch a clock. Communicators, requests, peers and tags are MPI's own numbers.
#pragma once

#include "driver/abi/ring.hpp"

namespace weir::abi {

// An index into Slot::call_names. 0 is no call.
using CallId = std::uint16_t;
inline constexpr std::size_t most_call_names = 512;

// The outermost library call. A handle of 0 and a rank below 0 stand for none.
struct Call {
  Picoseconds began;
  Picoseconds work;     // the part of its time that was charged, and not waited
  Picoseconds polling;  // spent in the empty polls that led up to it, and in sleeps between them
  std::int64_t bytes;
  std::int32_t comm, request;
  std::int32_t peer, tag;  // the destination, target or root
  std::int32_t source, receive_tag;
  CallId id;
};

// Only for a call that another rank may wait for before it has ended.
struct Began {
  Call call;
};

struct Ended {
  Call call;
};

// Polls that completed nothing, and blocking probes.
struct Polled {
  Picoseconds began, ended, time;
  std::uint64_t count;
  std::int32_t comm, request;
  CallId id;
};

// A persistent request.
struct Started {
  std::int32_t request;
};

// A request, or with none the current call's own receive. The rest describes a message that came.
struct Completed {
  std::int32_t request, source, tag;
  std::int64_t bytes;
};

// A collective has finished.
struct Counted {
  std::int32_t comm;
  std::uint32_t tally;  // in Slot::tallies
  std::uint64_t bytes;
  Picoseconds began;
};

// In a call that began at `since`, this rank has let a message of `sender` go ahead.
struct Accepted {
  Rank sender;
  Picoseconds since;
};

// Every member of a group gives the same digest of its members and context.
struct Created {
  std::int32_t comm, rank, size, remote_size;
  std::uint64_t digest, remote_digest;
  CallId by;
};

// The name is the next Name among the rank's attachments.
struct Named {
  std::int32_t comm;
};

struct Freed {
  std::int32_t comm;
};

using Note = std::variant<Ended, Completed, Began, Counted, Polled, Started, Accepted, Created, Named, Freed>;

struct Entry {
  Picoseconds time;
  Note note;
};
static_assert(std::is_trivially_copyable_v<Entry>);

// A message takes four notes, so these are written in place and read in bulk, which a Ring would not allow.
struct EntryRing {
  static constexpr std::size_t capacity = 1024;

  // Both count entries from the start of the run.
  alignas(64) std::atomic<std::uint64_t> written;
  alignas(64) std::atomic<std::uint64_t> read;
  alignas(64) std::array<Entry, capacity> entries;
};

// What is of any length has a Ring, with its bytes inline. bursts.hpp has the format of a recording.
struct Name {};
struct Recorded {};
using Attachment = std::variant<Name, Recorded>;

}  // namespace weir::abi
