#include "driver/nic/queue_pair.hpp"

#include "driver/clock/call_log.hpp"
#include "driver/clock/rank_clock.hpp"
#include "driver/nic/memcheck.hpp"
#include "driver/nic/polling_loop.hpp"
#include "hw/configuration.hpp"

namespace weir::driver {
namespace {

void charge_message(std::size_t inline_bytes) {
  const abi::Settings& settings = keeper_link().settings();
  charge(settings.overhead);
  if (inline_bytes > 0) charge_bytes(inline_bytes, settings.copy_bandwidth);
}

// A child forked from a rank keeps the object but not the slot: it can post nothing, and no event comes.
class RingQueuePair final : public QueuePair {
 public:
  explicit RingQueuePair(KeeperLink& link)
      : link_(link), switches_(link.settings().switches), events_(link.slot().events) {}

  [[nodiscard]] Rank rank() const override { return link_.rank(); }
  [[nodiscard]] Rank ranks() const override { return link_.settings().ranks; }
  [[nodiscard]] const hw::Configuration& switches() const override { return switches_; }

  bool post(const abi::Command& command, std::span<const Bytes> pieces) override {
    const LibraryCall call("a post to the NIC");
    if (!link_.is_attached()) return true;
    const std::size_t inline_bytes = abi::total_size(pieces);
    if (inline_bytes > abi::max_inline_bytes) {
      link_.send_and_wait(now(), abi::Oversized{inline_bytes}, outermost_call());  // which ends the run
      return false;
    }
    if (std::holds_alternative<abi::Send>(command)) {
      if (send_queue_used_ + abi::send_queue_cost(inline_bytes) > abi::send_queue_bytes) return false;
      send_queue_used_ += abi::send_queue_cost(inline_bytes);
    }
    end_streak();
    if (!std::holds_alternative<abi::Join>(command) && !std::holds_alternative<abi::Leave>(command)) {
      charge_message(inline_bytes);
    }
    if (const auto* send = std::get_if<abi::Send>(&command)) log_post(send->peer, false);
    // Within a host no DMA engine moves a long message: its receiver copies it.
    if (const auto* fetch = std::get_if<abi::Fetch>(&command)) {
      log_post(fetch->peer, true);
      const abi::Settings& settings = link_.settings();
      if (abi::share_memory(rank(), fetch->peer, settings.ranks_per_host))
        charge_bytes(fetch->length, settings.copy_bandwidth);
    }
    if (memcheck_) memcheck_->expect(command);
    link_.send(now(), std::visit([](const auto& fields) { return abi::Request(fields); }, command), pieces);
    return true;
  }

  std::optional<Delivery> poll() override {
    const LibraryCall call("a poll of the NIC");
    if (!link_.is_attached()) return std::nullopt;
    const std::optional<Picoseconds> look = loop_.begin_poll(events_taken_);
    const std::optional<Delivery> delivery = look ? next_event(*look) : std::nullopt;
    loop_.end_poll(!delivery);
    if (!delivery) log_empty_poll();
    return accept(delivery);
  }

  std::optional<Delivery> wait(std::optional<Picoseconds> timeout) override {
    if (timeout && *timeout <= Picoseconds{}) return poll();
    const LibraryCall call("a wait for the NIC");
    if (!link_.is_attached()) return std::nullopt;
    end_streak();
    const bool has_deadline = timeout && *timeout < abi::end_of_time - now();
    return accept(next_event(has_deadline ? now() + *timeout : abi::never));
  }

 private:
  // Takes the next event if it is stamped up to `deadline`, and moves the clock to it, or else to the
  // deadline.
  std::optional<Delivery> next_event(Picoseconds deadline) {
    events_.release();
    while (true) {
      // In this order: the keeper fills the ring or the backlog before it moves the horizon.
      const bool is_complete = link_.horizon() > deadline && !link_.slot().has_backlog;
      if (!events_.is_empty()) {
        const auto record = events_.front();
        if (!record || !is_plausible(record->time)) link_.report_scribble();
        if (record->time > deadline) break;
        events_.pop();
        ++events_taken_;
        advance_to(record->time);
        return Delivery{record->value, record->bytes};
      }
      if (is_complete) break;
      link_.send_and_wait(now(), abi::Wait{deadline, events_taken_}, outermost_call());
    }
    advance_to(deadline);
    return std::nullopt;
  }

  // A stamp from the far future would keep a polling loop waiting for ever.
  [[nodiscard]] bool is_plausible(Picoseconds stamp) const {
    return stamp <= std::max(now(), link_.horizon()) + std::chrono::minutes(1);
  }

  std::optional<Delivery> accept(const std::optional<Delivery>& delivery) {
    if (!delivery) return std::nullopt;
    end_streak();
    if (memcheck_) memcheck_->notice(delivery->event);
    if (const auto* drained = std::get_if<abi::Drained>(&delivery->event)) {
      send_queue_used_ -= std::min(drained->bytes, send_queue_used_);
    } else {
      charge_message(delivery->bytes.size());
    }
    return delivery;
  }

  KeeperLink& link_;
  hw::Configuration switches_;
  abi::RingReader<abi::Event> events_;
  std::uint64_t events_taken_ = 0;
  std::uint64_t send_queue_used_ = 0;
  PollingLoop loop_;
  std::optional<Memcheck> memcheck_ = Memcheck::if_running();
};

}  // namespace

QueuePair* QueuePair::open() {
  if (!is_simulated()) return nullptr;
  const LibraryCall call("opening the NIC");
  if (!keeper_link().is_attached()) return nullptr;
  // Never destroyed: other libraries' destructors may still use it.
  static auto* const pair = new RingQueuePair(keeper_link());
  return pair;
}

}  // namespace weir::driver
