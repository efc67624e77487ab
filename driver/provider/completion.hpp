// The end of an operation, and the queue in which it waits to be read.
#pragma once

#include <rdma/fi_eq.h>

#include <boost/circular_buffer.hpp>

namespace weir::provider {

struct Completion {
  fi_cq_tagged_entry entry{};  // every other format is a prefix of this one
  fi_addr_t source = FI_ADDR_NOTAVAIL;
  int error = 0;
  std::size_t overflow = 0;  // bytes that truncation dropped
};

// It grows, so it cannot be overrun.
class Completions {
 public:
  void push(const Completion& completion) {
    if (ring_.full()) ring_.set_capacity(2 * ring_.capacity());
    ring_.push_back(completion);
  }

  [[nodiscard]] bool empty() const { return ring_.empty(); }
  [[nodiscard]] const Completion& front() const { return ring_.front(); }
  void pop() { ring_.pop_front(); }

 private:
  boost::circular_buffer<Completion> ring_{64};
};

// What a counter holds.
struct Count {
  bool operator==(const Count&) const = default;

  std::uint64_t successes = 0, errors = 0;
};

// Among an operation's flags, where libfabric leaves the bit to providers: success makes no entry.
inline constexpr std::uint64_t silent_flag = 1ULL << 63;

// The transmit or the receive side of an endpoint.
struct Direction {
  Completions* queue = nullptr;
  bool selective = false;
  std::uint64_t default_flags = 0;  // for the calls that take none
  Count *messages = nullptr, *reads = nullptr, *writes = nullptr;

  void report(const Completion& completion, std::uint64_t flags) const {
    count(completion);
    enter(completion, flags);
  }

  void count(const Completion& completion) const {
    Count* counter = messages;
    if ((completion.entry.flags & (FI_READ | FI_REMOTE_READ)) != 0) counter = reads;
    if ((completion.entry.flags & (FI_WRITE | FI_REMOTE_WRITE)) != 0) counter = writes;
    if (counter != nullptr) ++(completion.error == 0 ? counter->successes : counter->errors);
  }

  void enter(const Completion& completion, std::uint64_t flags) const {
    const bool is_wanted = (flags & silent_flag) == 0 && (!selective || (flags & FI_COMPLETION) != 0);
    if (is_wanted || completion.error != 0) queue->push(completion);
  }
};

}  // namespace weir::provider
