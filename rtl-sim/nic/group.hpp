// The NIC's side of one group: its collectives in order, and the two rings of slots that carry their
// segments.
//
// A ring of W slots takes segment k + W only when result k has come, so the result is the credit and a switch
// always has room. Every collective starts with a segment in the group's own ring, even one that streams
// through the window, so members that disagree on its length still meet and are told.
#pragma once

#include <list>

#include "rtl-sim/engines/fifo.hpp"
#include "rtl-sim/nic/lease.hpp"
#include "rtl-sim/nic/operation.hpp"
#include "rtl-sim/nic/wiring.hpp"

namespace weir::sim {

class Group final : public Sender {
 public:
  Group(Wiring& wiring, abi::GroupHandle handle);

  void execute(const abi::Collective& collective, InlineBytes inline_bytes);
  void leave();
  void hear(const manager::Notice& notice);
  void receive(const hw::SegmentHeader& header, const Payload& payload);

  [[nodiscard]] Cycle due() const override;
  std::optional<Packet> take_turn(Cycle now) override;

  [[nodiscard]] std::optional<std::uint16_t> entry() const { return lease_.entry(); }
  [[nodiscard]] bool has_left() const { return left_; }

 private:
  struct Task {
    Operation operation;
    bool windowed = false, is_paced = false;
    unsigned outstanding = 0;  // rings that it waits in, and segments in flight
    std::uint64_t number = 0;  // among those started
    abi::Status status = abi::Status::ok;
    std::uint64_t refused_until = 0;
    Cycle ready_at = 0;
  };

  struct InFlight {
    Task* task;
    Operation::Segment segment;
  };

  struct Ring {
    bool windowed;
    unsigned slots, slot_bytes;
    std::uint64_t sent = 0, received = 0;
    Cycle gap_until = 0;
    Fifo<Task*> waiting;
    Fifo<InFlight> in_flight;
  };

  [[nodiscard]] Cycle due_in(const Ring& ring) const;
  [[nodiscard]] Packet next_packet(Ring& ring);
  void pace(const Task& task, const Operation::Segment& segment, Packet& packet);
  void observe(const Operation::Segment& result, bool is_last);
  void advance();
  void admit();
  void complete();
  void fail_from(const Task& first);

  Wiring& wiring_;
  abi::GroupHandle handle_;
  Lease lease_;
  Ring own_, window_;
  std::unique_ptr<congestion::TreePace> pace_;  // of the window, from its first use

  std::list<Task> queued_, admitted_;
  std::uint64_t started_ = 0;
  std::uint64_t agreed_ = 0;  // of those, the ones whose first segment has come back with no mismatch
  unsigned running_ = 0;
  Picoseconds last_active_;
  bool broken_ = false, leaving_ = false, left_ = false;
};

}  // namespace weir::sim
