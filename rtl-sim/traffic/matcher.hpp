// MPI's matching for a schedule: a message takes the oldest posted receive that fits it, and a receive the
// oldest unexpected message. Each costs constant time, for under one choice of wildcards matching is
// equality.
#pragma once

#include <optional>
#include <unordered_map>

#include "rtl-sim/engines/fifo.hpp"
#include "rtl-sim/traffic/schedule.hpp"

namespace weir::traffic {

class Matcher {
 public:
  using Index = Schedule::Index;

  explicit Matcher(const Schedule& schedule);

  // Each returns the operation that it meets, or else waits for one.
  std::optional<Index> post(Index recv);
  std::optional<Index> arrive(Index send);

 private:
  struct Waiter {
    Index operation;
    std::uint32_t order;
  };

  using Queues = std::unordered_map<std::uint64_t, sim::Fifo<Waiter>>;  // by source and tag

  struct Inbox {
    Queues receives;
    Queues messages;             // each under every choice of wildcards that the rank uses
    std::uint8_t wildcards = 0;  // a bit for each such choice
    std::uint32_t next_order = 0;
  };

  // Calls `visit` with each key under which a receive could wait for this send.
  template <class Visit>
  void for_each_key(const Schedule::Operation& send, Visit visit) const;

  static Index take_oldest(Queues& queues, Queues::iterator queue);

  const Schedule& schedule_;
  std::vector<Inbox> inboxes_;  // by rank
  std::vector<bool> is_taken_;  // by send: it is left in its other queues
};

}  // namespace weir::traffic
