// Owns the rank's communicators, its persistent collectives and those under way.
#pragma once

#include <map>
#include <unordered_map>

#include "mpich-netmod/netmod/operation.hpp"

namespace weir::netmod {

class Collectives {
 public:
  explicit Collectives(Network& network) : network_(network), spares_(network) {}

  void run(const weir_call& arguments);
  void begin(const weir_call& arguments, Request* request);

  void* prepare(const weir_call& arguments);
  void restart(void* persistent, Request* request);
  void discard(void* persistent);

  // Moves on all that can move, and forgets what is finished. True if any moved.
  bool advance();

  const std::shared_ptr<Communicator>& communicator(MPI_Comm handle);
  [[nodiscard]] const auto& communicators() const { return communicators_; }

  // MPI_Finalize frees MPI_COMM_WORLD before it waits for the other ranks. So many collectives it had by
  // then.
  [[nodiscard]] std::uint32_t calls_of_freed_world() const { return calls_of_freed_world_; }

  void set_rules(MPI_Comm handle, const char* text);
  void comm_freed(MPI_Comm handle);

  // Oldest first. Some may have just finished.
  [[nodiscard]] const auto& under_way() const { return under_way_; }

 private:
  std::shared_ptr<Operation> make(const weir_call& arguments);
  Waker enter(std::shared_ptr<Operation> operation);
  bool advance_one(Ticket ticket);
  void forget_finished();
  void forget_choices(Communicator& communicator);

  Network& network_;
  Policy policy_;
  Spares spares_;
  std::unordered_map<MPI_Comm, std::shared_ptr<Communicator>> communicators_;
  std::unordered_map<void*, std::shared_ptr<Operation>> persistent_;
  std::map<Ticket, std::shared_ptr<Operation>> under_way_;
  Ticket tickets_ = 0;
  Agenda agenda_;
  std::vector<std::shared_ptr<Operation>> repeatable_;  // the latest last
  std::uint32_t calls_of_freed_world_ = 0;
};

}  // namespace weir::netmod
