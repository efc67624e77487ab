#include "mpich-netmod/netmod/collectives.hpp"

namespace weir::netmod {

std::shared_ptr<Operation> Collectives::enlist(const weir_call& arguments) {
  const auto find_group = [this, comm = arguments.comm]() -> const Group& {
    std::optional<Group>& group = communicators_[comm].group;
    return group ? *group : group.emplace(network_, comm, 0);
  };
  forget_finished();
  return under_way_.emplace_back(std::make_shared<Operation>(network_, mode_, arguments, find_group));
}

void Collectives::run(const weir_call& arguments) { enlist(arguments)->run(); }

void Collectives::begin(const weir_call& arguments, Request* request) {
  std::shared_ptr<Operation> operation;
  if (const int error = error_of([&] { operation = enlist(arguments); }))
    return mpich->complete(request, error);
  operation->start(request);
}

// A group's collectives match by their order. Ranks may start persistent ones in any order, so each has a
// group of its own, which lasts as long as the operation.
void* Collectives::prepare(const weir_call& arguments) {
  const auto find_group = [this, comm = arguments.comm,
                           number = ++communicators_[arguments.comm].persistent_made,
                           group = std::shared_ptr<Group>()]() mutable -> const Group& {
    if (!group) group = std::make_shared<Group>(network_, comm, number);
    return *group;
  };
  auto operation = std::make_shared<Operation>(network_, mode_, arguments, find_group);
  void* const handle = operation.get();
  persistent_.emplace(handle, std::move(operation));
  return handle;
}

void Collectives::restart(void* persistent, Request* request) {
  forget_finished();
  const std::shared_ptr<Operation> operation = under_way_.emplace_back(persistent_.at(persistent));
  operation->start(request);
}

void Collectives::discard(void* persistent) {
  persistent_.erase(persistent);
  forget_finished();
}

bool Collectives::advance() {
  bool any = false;
  // Finishing one may free its communicator, and so run the program's callbacks, which may change the list.
  for (auto next = under_way_.begin(); next != under_way_.end();) {
    const std::shared_ptr<Operation> operation = *next++;
    if (!operation->advance()) continue;
    any = true;
    next = under_way_.begin();
  }
  forget_finished();
  return any;
}

void Collectives::forget_finished() {
  under_way_.remove_if([](const std::shared_ptr<Operation>& operation) { return !operation->running(); });
}

}  // namespace weir::netmod
