// One rank's process as its NIC and the keeper see it: two rings and its memory. It trusts nothing that it
// reads.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "driver/abi/channel.hpp"
#include "rtl-sim/fabric/run_error.hpp"
#include "rtl-sim/nic/host.hpp"
#include "rtl-sim/time/wakeups.hpp"

namespace weir::sim {

inline constexpr const char* has_scribbled = "has overwritten the memory that it shares with the simulator";

// Whether the NIC may read and write this process's memory.
using ProcessCheck = std::function<bool(pid_t)>;

class HostPort final : public Host {
 public:
  using Record = abi::RingReader<abi::Request>::Record;

  HostPort(Rank rank, abi::Slot& slot, Wakeups& wakeups, const ProcessCheck& is_of_the_run,
           std::function<void(Picoseconds)> on_event);

  void raise(Picoseconds visible_at, const abi::Event& event, Bytes bytes) override;
  [[nodiscard]] bool read(std::uint64_t address, std::span<std::byte> into) override;
  [[nodiscard]] bool write(std::uint64_t address, Bytes from) override;

  // The next request, with its inline bytes copied to `buffer`. Throws RunError if it is malformed.
  std::optional<Record> take_request(std::vector<std::byte>& buffer);

  // Gives room back to the rank, and moves its backlog of events into the room that it gave back.
  void exchange_room();

  // The published clock. Throws RunError if it is out of range.
  [[nodiscard]] Picoseconds clock() const;

  // Ends the rank's sleep in a Wait or a Spin.
  void answer();
  [[nodiscard]] bool awaits_answer() const { return slot_.waits > answers_; }

  // The rank's clock must catch up with this.
  void set_not_before(Picoseconds time) { slot_.account.not_before = not_before_ = time; }

  // Both throw RunError if the slot is in a state that the driver cannot have brought about, and in which the
  // rank might sleep or spin for ever.
  void audit(bool is_running, Picoseconds network_time) const;
  void check(const abi::Wait& wait) const;

  // The process has ended: events are dropped and DMA fails.
  void close();

  [[nodiscard]] abi::Slot& slot() const { return slot_; }
  [[nodiscard]] std::uint64_t events_raised() const { return events_raised_; }
  [[nodiscard]] bool has_requests() const { return !requests_.is_empty(); }

 private:
  struct HeldEvent {
    Picoseconds visible_at;
    abi::Event event;
    std::vector<std::byte> bytes;
  };

  bool push(Picoseconds visible_at, const abi::Event& event, Bytes bytes);

  template <class Call>
  bool transfer(Call call, std::uint64_t address, std::span<std::byte> local);

  Rank rank_;
  abi::Slot& slot_;
  Wakeups& wakeups_;
  const ProcessCheck& is_of_the_run_;
  std::function<void(Picoseconds)> on_event_;
  abi::RingReader<abi::Request> requests_;
  abi::RingWriter<abi::Event> events_;
  std::deque<HeldEvent> backlog_;
  std::uint64_t events_raised_ = 0;
  std::uint64_t answers_ = 0;
  std::uint64_t commands_read_ = 0, events_written_ = 0;  // as last published
  Picoseconds not_before_{};
  pid_t pid_ = 0;  // fixed at the first request
  bool has_popped_ = false;
  bool is_pid_checked_ = false;
  bool is_closed_ = false;
};

}  // namespace weir::sim
