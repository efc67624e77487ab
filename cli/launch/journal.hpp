// Takes the ranks' notes out of their rings, and hands them on in the order of simulated time.
#pragma once

#include <chrono>
#include <deque>
#include <future>
#include <string>

#include "rtl-sim/time/channel.hpp"
#include "rtl-sim/time/wakeups.hpp"

namespace weir::launch {

// Nothing that a rank wrote is checked: an index may be out of range. take() may be called on another thread,
// but no two calls overlap.
class JournalListener {
 public:
  virtual ~JournalListener() = default;

  // The channel lasts until close() has returned.
  virtual void open(const sim::Channel& channel) = 0;

  // The next bytes of a rank's recording.
  virtual void take_bursts(Rank rank, Bytes bytes) = 0;

  // Any other note. Those of one instant come in the order of their ranks.
  virtual void take(Rank rank, Picoseconds time, const abi::Note& note, std::string_view text) = 0;

  // The ranks are gone. `end` is the latest clock.
  virtual void close(Picoseconds end) = 0;
};

class JournalReader {
 public:
  JournalReader(const sim::Channel& channel, JournalListener& listener);

  // No rank will write a note that is stamped before `reached`. It does nothing if it has just been called,
  // unless a rank waits for room.
  void read(Picoseconds reached);

  void finish(Picoseconds end);

 private:
  struct Queue {
    abi::RingReader<abi::Attachment> attachments;
    std::uint64_t read = 0;  // from the ring of notes
    std::vector<abi::Entry> entries;
    std::size_t next = 0;
    std::deque<std::string> names;  // of its Named notes
  };

  void await_batch();
  void empty_rings(Rank rank);
  void take_attachments(Rank rank);
  void hand_on(Rank rank, const abi::Entry& entry);
  void hand_on(Picoseconds before);

  const sim::Channel& channel_;
  JournalListener& listener_;
  sim::Wakeups wakeups_{channel_.header()};
  std::vector<Queue> queues_;
  std::size_t held_ = 0;  // entries
  std::chrono::steady_clock::time_point next_read_;
  std::future<void> batch_;  // has the queues and the listener until it ends; last, so that it ends first
};

}  // namespace weir::launch
