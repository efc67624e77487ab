// Owns the rank's groups, its persistent collectives and those under way.
#pragma once

#include <list>
#include <unordered_map>

#include "mpich-netmod/netmod/operation.hpp"

namespace weir::netmod {

class Collectives {
 public:
  Collectives(const Network& network, host::Mode mode) : network_(network), mode_(mode) {}

  void run(const weir_call& arguments);
  void begin(const weir_call& arguments, Request* request);

  void* prepare(const weir_call& arguments);
  void restart(void* persistent, Request* request);
  void discard(void* persistent);

  // Finishes what MPICH's algorithms have completed, and forgets all that is finished. True if any was.
  bool advance();

  void comm_freed(MPI_Comm comm) { communicators_.erase(comm); }

  // Oldest first. Some may have just finished.
  [[nodiscard]] const std::list<std::shared_ptr<Operation>>& under_way() const { return under_way_; }

 private:
  struct Communicator {
    std::optional<Group> group;  // from its first offloaded collective on
    std::uint32_t persistent_made = 0;
  };

  std::shared_ptr<Operation> enlist(const weir_call& arguments);
  void forget_finished();

  const Network& network_;
  host::Mode mode_;
  std::unordered_map<MPI_Comm, Communicator> communicators_;
  std::unordered_map<void*, std::shared_ptr<Operation>> persistent_;
  std::list<std::shared_ptr<Operation>> under_way_;
};

}  // namespace weir::netmod
