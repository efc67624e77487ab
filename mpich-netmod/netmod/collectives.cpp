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

void Collectives::run(const weir_call& arguments) {
  const std::shared_ptr<Operation> operation = make(arguments);
  under_way_.push_back(operation);
  operation->run();
}

void Collectives::begin(const weir_call& arguments, Request* request) {
  std::shared_ptr<Operation> operation;
  if (const int error = error_of([&] { under_way_.push_back(operation = make(arguments)); }))
    return mpich->complete(request, error);
  operation->start(request);
}

void* Collectives::prepare(const weir_call& arguments) {
  std::shared_ptr<Operation> operation = make(arguments);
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

// One that moves may poll for another, or end a turn in a group. One that finishes may free its communicator,
// and so run the program's callbacks, which may change the list. So the passes go on until one finds nothing.
bool Collectives::advance() {
  bool any = false;
  for (bool moved = !under_way_.empty(); moved; any = any || moved) {
    moved = false;
    // NOLINTNEXTLINE(modernize-loop-convert)
    for (std::size_t index = 0; index < under_way_.size(); ++index) {
      const std::shared_ptr<Operation> operation = under_way_[index];
      moved = operation->advance() || moved;
    }
  }
  if (any) forget_finished();
  return any;
}

void Collectives::forget_finished() {
  std::erase_if(under_way_, [&](const std::shared_ptr<Operation>& operation) {
    if (operation->running()) return false;
    if (!operation->is_repeatable()) return true;
    if (repeatable_.size() == most_repeatable) repeatable_.erase(repeatable_.begin());
    repeatable_.push_back(operation);
    return true;
  });
}

}  // namespace weir::netmod
