// Brings receives and messages together: copies a short message, fetches a long one.
#pragma once

#include "driver/provider/bindings.hpp"
#include "driver/provider/matcher.hpp"

namespace weir::provider {

class Receiver final : Watcher {
 public:
  Receiver(Port& port, const Bindings& bindings);

  // Its flags hold FI_MSG or FI_TAGGED, and may hold FI_MULTI_RECV, FI_PEEK, FI_CLAIM and FI_DISCARD.
  void post(Receive receive);
  void cancel(const void* context);

  void arrive(const Arrival& arrival, Bytes bytes);

 private:
  // What became of a receive and a message that matched.
  struct Meeting {
    bool message_taken, receive_spent;
  };

  // A buffer for many messages is not released while the NIC still writes to it.
  struct Fetching {
    std::size_t count = 0;
    std::optional<Completion> last;
  };

  Matcher& matcher(bool tagged) { return tagged ? tagged_ : untagged_; }
  Matcher& matcher(const Receive& receive) { return matcher((receive.flags & FI_TAGGED) != 0); }

  void peek(const Receive& receive);
  void claim(const Receive& receive);
  void discard(const Arrival& arrival);

  Meeting meet(Receive& receive, const Arrival& arrival, Bytes bytes);
  void deliver(const Receive& receive, const Buffers& into, const Arrival& arrival, Bytes bytes);
  void fetch(const Receive& receive, const Buffers& into, const Arrival& arrival,
             const Completion& completion);
  void retire(const Receive& receive, const Completion& last);
  void finished(std::uint64_t order, const abi::Done& done) override;

  [[nodiscard]] Completion describe(const Receive& receive, const Arrival& arrival) const;

  Port& port_;
  const Bindings& bindings_;
  Matcher tagged_, untagged_;
  std::pmr::unordered_map<const void*, Message> claimed_;      // by context
  std::pmr::unordered_map<std::uint64_t, Fetching> fetching_;  // by the receive's order
  std::uint64_t posted_ = 0;
};

}  // namespace weir::provider
