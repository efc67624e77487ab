// Which of the collectives under way are worth a look, so that progress costs no more with thousands of them.
#pragma once

#include <cstdint>
#include <queue>
#include <set>
#include <vector>

namespace weir::netmod {

// Names one run of a collective. The older has the lower.
using Ticket = std::uint64_t;

// A ticket may outlast its run.
struct Agenda {
  std::priority_queue<Ticket, std::vector<Ticket>, std::greater<>> woken;
  std::set<Ticket> refused;  // by the NIC, whose queue was full
  std::set<Ticket> polled;   // MPICH's algorithms, which do not say when they end
  std::vector<Ticket> finished;
};

// How a run puts itself on the agenda.
struct Waker {
  Agenda* agenda = nullptr;
  Ticket ticket = 0;

  void wake() const { agenda->woken.push(ticket); }
  void wait_for_room() const { agenda->refused.insert(ticket); }
  void poll_until_finished() const { agenda->polled.insert(ticket); }

  void finish() const {
    agenda->polled.erase(ticket);
    agenda->finished.push_back(ticket);
  }
};

}  // namespace weir::netmod
