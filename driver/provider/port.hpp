// A process's hold on the NIC: it posts commands, remembers those that end with Done, and hands each event to
// its endpoint.
#pragma once

#include <memory>
#include <memory_resource>
#include <unordered_map>
#include <utility>
#include <vector>

#include "driver/nic/queue_pair.hpp"
#include "driver/provider/buffers.hpp"
#include "driver/provider/completion.hpp"
#include "driver/provider/name.hpp"

namespace weir::provider {

// What is known of a message when it arrives.
struct Arrival {
  Name source;
  abi::Envelope envelope;
  std::uint64_t length;
  std::optional<std::uint32_t> offer;  // if the bytes are still at the sender
};

// The bits of Envelope::flags. Above them are the numbers of the two endpoints.
inline constexpr std::uint8_t envelope_tagged = 1, envelope_has_data = 2;
inline constexpr unsigned destination_shift = 2, source_shift = destination_shift + abi::endpoint_bits;

class Inbox {
 public:
  virtual void arrive(const Arrival& arrival, Bytes bytes) = 0;
  virtual void hear(const abi::Accessed& access) = 0;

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

// A command in flight.
struct Transfer {
  // Both give the address for DMA. A copy frees the caller's buffer at once; the completion has the length to
  // be written.
  std::uint64_t read_from(const Buffers& source, bool copies = false);
  std::uint64_t write_to(const Buffers& target);

  const Direction* direction = nullptr;  // null if nobody is told
  std::uint64_t flags = 0;
  Completion completion;
  Buffers into;                          // for what arrives inline or in `staging`
  std::unique_ptr<std::byte[]> staging;  // DMA needs one run of memory
  Watcher* watcher = nullptr;
  std::uint64_t subject = 0;
  bool is_reported = true;  // or only the watcher hears of it
};

class Port {
 public:
  // Its Done is ignored.
  static constexpr abi::Cookie no_cookie = 0;

  // The one that all fabrics of the process share. Null outside `weir run`.
  static std::shared_ptr<Port> open();

  explicit Port(driver::QueuePair& nic) : nic_(nic) {}
  ~Port();

  // Gives the number, which is the lowest free one unless another than 0 is wanted. The inbox gets the
  // messages that have waited for it.
  std::uint8_t attach(Inbox& inbox, unsigned wanted);

  // Nobody will hear of the transfers of these directions.
  void detach(std::uint8_t endpoint, const Direction& transmit, const Direction& receive);

  [[nodiscard]] const driver::QueuePair& nic() const { return nic_; }

  // Recycles its blocks, which can hold an inline message, so the steady state allocates nothing.
  [[nodiscard]] std::pmr::memory_resource* pool() { return &pool_; }

  // False if the NIC's queue is full.
  [[nodiscard]] bool try_send(const abi::Send& send, const Buffers& from);
  [[nodiscard]] bool try_send(abi::Send send, const Buffers& from, Transfer&& until_receipt);

  // For the commands that the NIC never refuses.
  void post(const abi::Command& command, const Buffers& bytes = {});

  template <class Command>
  abi::Cookie start(Command command, Transfer&& transfer, const Buffers& bytes = {}) {
    command.cookie = next_cookie();
    transfers_.emplace(command.cookie, std::move(transfer));
    post(command, bytes);
    return command.cookie;
  }

  [[nodiscard]] bool is_in_flight(abi::Cookie cookie) const { return transfers_.contains(cookie); }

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

  // For a call that has found no room, and for whatever then makes some.
  ssize_t refuse() {
    refused_ = true;
    return -FI_EAGAIN;
  }
  void note_room() { room_notice_ = std::exchange(refused_, false) || room_notice_; }

  // True once for each time that there is room again after a refusal.
  bool take_room_notice() { return std::exchange(room_notice_, false); }

 private:
  // Messages wait here while no endpoint has the number.
  struct Place {
    Inbox* inbox = nullptr;
    std::vector<std::pair<Arrival, std::vector<std::byte>>> early;
  };

  static abi::Cookie next_cookie();
  static std::optional<Picoseconds> deadline_after(int milliseconds);

  bool wait(std::optional<Picoseconds> deadline);
  bool handle(const std::optional<driver::Delivery>& delivery);
  void handle(const abi::Received& received, Bytes bytes);
  void handle(const abi::Offered& offered, Bytes bytes);
  void handle(const abi::Done& done, Bytes bytes);
  void handle(const abi::Drained& drained, Bytes bytes);
  void handle(const abi::Accessed& access, Bytes bytes);
  void deliver(Rank peer, Arrival arrival, Bytes bytes);

  driver::QueuePair& nic_;
  std::array<Place, abi::max_endpoints> places_;
  std::pmr::unsynchronized_pool_resource pool_{{.largest_required_pool_block = 2 * abi::max_inline_bytes}};
  std::pmr::unordered_map<abi::Cookie, Transfer> transfers_{&pool_};
  bool refused_ = false, room_notice_ = false;
};

}  // namespace weir::provider
