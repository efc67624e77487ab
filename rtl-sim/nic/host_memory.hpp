// A host with several ranks. Messages between them bypass the NIC, and so may overtake its events: all events
// wait here until they are due, and reach each rank in the order of their times.
#pragma once

#include <map>
#include <vector>

#include "rtl-sim/engines/fifo.hpp"
#include "rtl-sim/nic/dma.hpp"
#include "rtl-sim/nic/ledger.hpp"
#include "rtl-sim/nic/regions.hpp"
#include "rtl-sim/nic/surroundings.hpp"

namespace weir::sim {

class HostMemory {
 public:
  HostMemory(const Surroundings& surroundings, Rank first_rank, std::span<Host* const> hosts);

  // False if the command is one for the NIC.
  bool takes(Rank rank, Picoseconds posted_at, const abi::Command& command, Bytes bytes);

  void raise(Rank rank, Picoseconds visible_at, const abi::Event& event, Bytes bytes = {});

  [[nodiscard]] Regions& regions(Rank rank) { return member(rank).regions; }

  [[nodiscard]] Cycle next_work() const;
  void run(Cycle cycle);

 private:
  struct Posted {
    Picoseconds at;
    abi::Command command;
    std::vector<std::byte> bytes;
  };

  struct Held {
    Rank rank;
    abi::Event event;
    std::vector<std::byte> bytes;
  };

  struct Member {
    Host* host;
    TimedQueue<Posted> commands{};
    Ledger ledger{};
    Regions regions{};
    Picoseconds copies_until{};  // for its remote accesses
  };

  [[nodiscard]] Member& member(Rank rank) { return members_[rank - first_rank_]; }
  void execute(Rank rank, const Posted& posted);
  void access(Rank target, const abi::Accessed& access, std::uint64_t address, abi::Cookie cookie,
              const Posted& posted);

  const Surroundings& surroundings_;
  Rank first_rank_;
  std::vector<Member> members_;
  Cycle next_command_ = never;
  std::multimap<Cycle, Held> events_;
};

}  // namespace weir::sim
