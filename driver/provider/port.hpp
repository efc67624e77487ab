// An endpoint's hold on the NIC: it posts commands, remembers those that end with Done, and hands out events.
#pragma once

#include <memory>
#include <memory_resource>
#include <unordered_map>
#include <utility>

#include "driver/nic/queue_pair.hpp"
#include "driver/provider/buffers.hpp"
#include "driver/provider/completion.hpp"

namespace weir::provider {

// What is known of a message when it arrives.
struct Arrival {
  Rank source;
  abi::Envelope envelope;
  std::uint64_t length;
  std::optional<std::uint32_t> offer;  // if the bytes are still at the sender
};

// The bits of Envelope::flags.
inline constexpr std::uint8_t envelope_tagged = 1, envelope_has_data = 2;

class Inbox {
 public:
  virtual void arrive(const Arrival& arrival, Bytes bytes) = 0;

 protected:
  ~Inbox() = default;
};

// Hears of a transfer's end, after its completion has been queued.
class Watcher {
 public:
  virtual void finished(std::uint64_t subject, const abi::Done& done) = 0;

 protected:
  ~Watcher() = default;
};

// An Offer, a Fetch or a Collective in flight.
struct Transfer {
  const Direction* direction;
  std::uint64_t flags;
  Completion completion;
  Buffers into;                          // for what arrives inline or in `staging`
  std::unique_ptr<std::byte[]> staging;  // DMA needs one run of memory
  Watcher* watcher = nullptr;
  std::uint64_t subject = 0;
};

class Port {
 public:
  // Its Done is ignored.
  static constexpr abi::Cookie no_cookie = 0;

  Port(driver::QueuePair& nic, Inbox& inbox) : nic_(nic), inbox_(inbox) {}
  ~Port();

  [[nodiscard]] const driver::QueuePair& nic() const { return nic_; }

  // Recycles its blocks, which can hold an inline message, so the steady state allocates nothing.
  [[nodiscard]] std::pmr::memory_resource* pool() { return &pool_; }

  // False if the NIC's queue is full.
  [[nodiscard]] bool try_send(const abi::Send& send, const Buffers& from);

  // For the commands that the NIC never refuses.
  void post(const abi::Command& command, Bytes bytes = {});

  template <class Command>
  abi::Cookie start(Command command, Transfer&& transfer, Bytes bytes = {}) {
    command.cookie = next_cookie();
    transfers_.emplace(command.cookie, std::move(transfer));
    post(command, bytes);
    return command.cookie;
  }

  // Takes the events that have arrived, but no more than it needs to make `ready` true.
  template <class Ready>
  void poll_until(Ready ready) {
    while (!ready() && handle(nic_.poll())) {
    }
  }

  // The same, but sleeps for them. The timeout is in simulated milliseconds; a negative one never ends.
  template <class Ready>
  void wait_until(Ready ready, int timeout) {
    if (timeout == 0) return poll_until(ready);
    const auto deadline = deadline_after(timeout);
    while (!ready() && wait(deadline)) {
    }
  }

  // True once for each time that the NIC made room after refusing a send.
  bool take_room_notice() { return std::exchange(room_notice_, false); }

 private:
  static abi::Cookie next_cookie();
  static std::optional<Picoseconds> deadline_after(int milliseconds);

  bool wait(std::optional<Picoseconds> deadline);
  bool handle(const std::optional<driver::Delivery>& delivery);
  void handle(const abi::Received& received, Bytes bytes);
  void handle(const abi::Offered& offered, Bytes bytes);
  void handle(const abi::Done& done, Bytes bytes);
  void handle(const abi::Drained& drained, Bytes bytes);
  void handle(const abi::Accessed& /*access*/, Bytes /*bytes*/) {}  // it exposes no region

  driver::QueuePair& nic_;
  Inbox& inbox_;
  std::pmr::unsynchronized_pool_resource pool_{{.largest_required_pool_block = 2 * abi::max_inline_bytes}};
  std::pmr::unordered_map<abi::Cookie, Transfer> transfers_{&pool_};
  bool refused_ = false, room_notice_ = false;
};

}  // namespace weir::provider
