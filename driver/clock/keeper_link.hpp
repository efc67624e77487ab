// A rank's end of the channel to the time keeper.
#pragma once

#include "driver/abi/channel.hpp"

namespace weir::driver {

class KeeperLink {
 public:
  // Maps the header. False if `weir run` did not start this process.
  bool find();

  // Maps the rank's slot and makes it this process's. False if it is another's.
  bool attach();
  void detach() { slot_ = nullptr; }

  [[nodiscard]] bool is_attached() const { return slot_ != nullptr; }
  [[nodiscard]] Rank rank() const { return rank_; }
  [[nodiscard]] const abi::Settings& settings() const { return settings_; }
  [[nodiscard]] Picoseconds stop() const { return stop_; }
  [[nodiscard]] Picoseconds horizon() const { return header_->horizon.load(std::memory_order_acquire); }
  [[nodiscard]] abi::Slot& slot() const { return *slot_; }

  // Sleeps while the ring is full.
  void send(Picoseconds now, const abi::Request& request, std::span<const Bytes> pieces = {});

  // Sends a Wait, a Sleep or a Spin, and sleeps until its answer. `call` names the wait if the run is stuck.
  void send_and_wait(Picoseconds now, const abi::Request& request, const char* call);

  // The clock has reached stop(). `activity` names what the rank does, unless it is in a library's call.
  [[noreturn]] void stop_for_good(const char* activity, bool is_in_call);

  // Ends the run, because the slot holds what neither this process nor the keeper has put there.
  [[noreturn]] void report_scribble() const;

  // These write to the journal, and sleep while that is full.
  template <class Fields>
  void note(Picoseconds now, const Fields& fields) {
    abi::EntryRing& ring = slot_->journal.notes;
    const std::uint64_t position = ring.written.load(std::memory_order_relaxed);
    for (unsigned tries = 0;
         position - ring.read.load(std::memory_order_acquire) >= abi::EntryRing::capacity;)
      await_journal(++tries);
    new (&ring.entries[position % abi::EntryRing::capacity]) abi::Entry{now, fields};
    ring.written.store(position + 1, std::memory_order_release);
  }
  void attach_to_journal(const abi::Attachment& kind, Bytes bytes);

  // This rank's part of the recording that the run replays.
  [[nodiscard]] Bytes map_recording() const;

  // Lets the keeper go on if it was waiting for the clock to get this far.
  void clock_moved(Picoseconds now) {
    const Picoseconds release_at = slot_->release_at.load(std::memory_order_relaxed);
    if (release_at != Picoseconds{} && now >= release_at && release_holder(*header_, *slot_)) ring_doorbell();
  }

  // Counts the calls in which this process may have lost its core.
  [[nodiscard]] std::uint32_t yields() const { return yields_.load(std::memory_order_relaxed); }

  void on_stuck(void (*describe)(char*, std::size_t)) { describe_ = describe; }

 private:
  void await_journal(unsigned tries);
  void ring_doorbell();
  [[nodiscard]] std::atomic<std::uint32_t>& futex() const {
    return header_->wakeups[rank_ / abi::ranks_a_futex];
  }
  void sleep(std::uint32_t wakeups_seen);
  void answer_inquiry(const char* call, bool is_in_call = true);

  int memory_ = -1;
  Rank rank_ = 0;
  abi::Header* header_ = nullptr;
  abi::Settings settings_{};  // a copy, which other ranks cannot overwrite
  Picoseconds stop_ = abi::never;
  abi::Slot* slot_ = nullptr;
  std::uint64_t waits_ = 0;
  abi::RingWriter<abi::Request> commands_;
  abi::RingWriter<abi::Attachment> attachments_;
  bool is_wrapped_ = false;  // another process stands between the launcher and this one
  std::atomic<std::uint32_t> yields_ = 0;
  void (*describe_)(char*, std::size_t) = nullptr;
};

}  // namespace weir::driver
