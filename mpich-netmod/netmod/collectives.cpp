#include "mpich-netmod/netmod/collectives.hpp"

namespace weir::netmod {
namespace {

constexpr std::size_t most_repeatable = 8;

}  // namespace

const std::shared_ptr<Communicator>& Collectives::communicator(MPI_Comm handle) {
  std::shared_ptr<Communicator>& known = communicators_[handle];
  if (!known) known = std::make_shared<Communicator>(network_, policy_, handle);
  return known;
}

void Collectives::set_rules(MPI_Comm handle, const char* text) {
  forget_choices(*communicator(handle));
  communicator(handle)->set_rules(text);
}

void Collectives::comm_freed(MPI_Comm handle) {
  const auto freed = communicators_.extract(handle);
  if (!freed) return;
  if (handle == MPI_COMM_WORLD) calls_of_freed_world_ = freed.mapped()->calls();
  forget_choices(*freed.mapped());
}

void Collectives::forget_choices(Communicator& communicator) {
  communicator.next_epoch();
  std::erase_if(repeatable_,
                [](const std::shared_ptr<Operation>& operation) { return !operation->is_repeatable(); });
}

std::shared_ptr<Operation> Collectives::make(const weir_call& arguments) {
  forget_finished();
  for (auto each = repeatable_.end(); each != repeatable_.begin();) {
    if (!(*--each)->call().has(arguments)) continue;
    std::shared_ptr<Operation> operation = std::move(*each);
    repeatable_.erase(each);
    operation->repeat();
    return operation;
  }
  return std::make_shared<Operation>(arguments, communicator(arguments.comm), spares_);
}

Waker Collectives::enter(std::shared_ptr<Operation> operation) {
  under_way_.emplace_hint(under_way_.end(), ++tickets_, std::move(operation));
  return {&agenda_, tickets_};
}

void Collectives::run(const weir_call& arguments) {
  const std::shared_ptr<Operation> operation = make(arguments);
  operation->run(enter(operation));
  forget_finished();
}

void Collectives::begin(const weir_call& arguments, Request* request) {
  std::shared_ptr<Operation> operation;
  if (const int error = error_of([&] { operation = make(arguments); }))
    return mpich->complete(request, error);
  operation->start(enter(operation), request);
  forget_finished();
}

void* Collectives::prepare(const weir_call& arguments) {
  std::shared_ptr<Operation> operation = make(arguments);
  void* const handle = operation.get();
  persistent_.emplace(handle, std::move(operation));
  return handle;
}

void Collectives::restart(void* persistent, Request* request) {
  forget_finished();
  const std::shared_ptr<Operation> operation = persistent_.at(persistent);
  operation->start(enter(operation), request);
}

void Collectives::discard(void* persistent) {
  persistent_.erase(persistent);
  forget_finished();
}

bool Collectives::advance_one(Ticket ticket) {
  const auto found = under_way_.find(ticket);
  return found != under_way_.end() && std::shared_ptr(found->second)->advance();
}

// One that moves may poll for another, or end a turn in a group. One that finishes may free its communicator,
// and so run the program's callbacks, which may change the agenda. So the passes go on until one finds
// nothing.
bool Collectives::advance() {
  bool any = false;
  for (bool moved = true; moved; any = any || moved) {
    moved = false;
    while (!agenda_.woken.empty()) {
      const Ticket ticket = agenda_.woken.top();
      agenda_.woken.pop();
      moved = advance_one(ticket) || moved;
    }
    // All share one queue, so the younger wait if the oldest is refused again.
    while (!agenda_.refused.empty()) {
      const Ticket ticket = agenda_.refused.extract(agenda_.refused.begin()).value();
      moved = advance_one(ticket) || moved;
      if (agenda_.refused.contains(ticket)) break;
    }
    for (auto each = agenda_.polled.begin(); each != agenda_.polled.end();) {
      const Ticket ticket = *each;
      moved = advance_one(ticket) || moved;
      each = agenda_.polled.upper_bound(ticket);
    }
  }
  if (any) forget_finished();
  return any;
}

// Promptly, because a datatype's attributes are deleted only when the last call lets go of it.
void Collectives::forget_finished() {
  while (!agenda_.finished.empty()) {
    const auto run = under_way_.extract(agenda_.finished.back());
    agenda_.finished.pop_back();
    if (!run || !run.mapped()->is_repeatable()) continue;
    if (repeatable_.size() == most_repeatable) repeatable_.erase(repeatable_.begin());
    repeatable_.push_back(std::move(run.mapped()));
  }
}

}  // namespace weir::netmod
