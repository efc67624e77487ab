#include "mpich-netmod/netmod/operation.hpp"

#include <fmt/core.h>

#include <utility>

#include "driver/clock/rank.h"

namespace weir::netmod {
namespace {

constexpr std::size_t most_spares = 8;

std::string describe_mismatch(const Call& call) {
  return fmt::format(
      "the ranks' collectives do not match: they differ in kind, root, length, operator or datatype. Rank {} "
      "called {}{}, with {} bytes",
      call.comm().rank, host::name_of(call.collective()),
      call.has_root() ? fmt::format(" with root {}", call.arguments().root) : "", call.bytes());
}

}  // namespace

// Only what is predefined is kept: the handle of a user's operator or type may come to mean another.
Arithmetic Spares::arithmetic(MPI_Op op, MPI_Datatype type) {
  for (const Arithmetic& known : arithmetics_) {
    if (known.mpi_op == op && known.mpi_type == type) return known;
  }
  const Arithmetic found = find_arithmetic(network_, op, type);
  if (arithmetics_.size() == most_spares) arithmetics_.clear();
  if (found.kernel) arithmetics_.push_back(found);
  return found;
}

std::unique_ptr<Execution> Spares::take(const std::shared_ptr<const host::Plan>& plan) {
  for (auto each = executions_.end(); each != executions_.begin();) {
    if (&(*--each)->plan() != plan.get()) continue;
    std::unique_ptr<Execution> found = std::move(*each);
    executions_.erase(each);
    return found;
  }
  return std::make_unique<Execution>(network_, plan);
}

void Spares::keep(std::unique_ptr<Execution> execution) {
  if (executions_.size() == most_spares) executions_.erase(executions_.begin());
  executions_.push_back(std::move(execution));
}

Operation::Operation(const weir_call& arguments, std::shared_ptr<Communicator> communicator, Spares& spares)
    : widening_(Widening::of(arguments)),
      call_(widening_ ? widening_->arguments() : arguments),
      communicator_(std::move(communicator)),
      spares_(spares),
      number_(communicator_->next_number(is_persistent())),
      epoch_(communicator_->epoch()),
      is_plain_(!is_persistent() && call_.is_plain()) {
  const weir_comm& comm = call_.comm();
  if (host::reduces(call_.collective()) && !comm.inter && !call_.empty()) {
    arithmetic_ = spares.arithmetic(arguments.op, call_.arguments().recvtype);
  } else if (family_of(call_.collective()) == host::Collective::alltoallv) {
    arithmetic_ = spares.arithmetic(MPI_BOR, MPI_UINT8_T);  // for a vote on bundles
  }
  Members& members = communicator_->members();
  world_ranks_ = &members.world_ranks;
  host::Facts facts{call_.collective(),
                    comm.size,
                    comm.inter,
                    call_.empty(),
                    arithmetic_.obstacle,
                    members.plans.placement().hosts() == 1,
                    arguments.form == WEIR_BLOCKING};
  host::Problem problem = shared_problem(call_, arithmetic_);
  if (members.plans.has_schedules(facts)) staging_.emplace(call_, arithmetic_.packing, problem);
  facts.limit = communicator_->limit(facts, problem, arithmetic_);
  plan_ = members.plans.find(problem, facts);

  // Ranks may start persistent calls in different orders. Only now are they sure to be in step.
  if (is_mpichs() && is_persistent()) reserved_tags_ = mpich->reserve_tags(arguments.comm);
}

// One that is destroyed while it runs, at MPI_Finalize, has no more completions to fear.
Operation::~Operation() {
  if (execution_ && !running_) spares_.keep(std::move(execution_));
}

bool Operation::in_switch() const {
  return running_ && execution_ && !plan_->reason && execution_->answer().kind == Answer::Kind::none;
}

void Operation::run(Waker waker) {
  begin(waker);
  while (running_) check(mpich->wait());
  check(error_);
}

void Operation::start(Waker waker, Request* request) {
  request_ = request;
  begin(waker);
}

void Operation::begin(Waker waker) {
  waker_ = waker;
  began_ = weir_rank_now();
  running_ = true;
  if (widening_) widening_->widen();
  attempt([&] { is_mpichs() ? begin_mpich() : begin_schedule(); });
  advance();
}

// A group's collectives match by their order. Ranks may start persistent ones in any order, so each has a
// group of its own, which lasts as long as the operation.
void Operation::begin_schedule() {
  if (!group_ && !plan_->schedule.offloads.empty())
    group_ = communicator_->group(is_persistent() ? number_ : 0);
  if (!execution_) execution_ = spares_.take(plan_);
  const Staging& staging = staging_.value();
  staging.pack();
  execution_->start({communicator_.get(), world_ranks_, group_.get(), &arithmetic_,
                     Execution::tags_for(call_.comm().context_id, is_persistent(), number_), waker_},
                    staging.input(), staging.output());
}

void Operation::begin_mpich() {
  if (call_.empty()) return finish(MPI_SUCCESS);
  const weir_call* const arguments = host_call_.emplace(call_).arguments();
  if (call_.arguments().form == WEIR_BLOCKING) return left_mpich(mpich->run(arguments));
  Request* request = nullptr;
  check(mpich->start(arguments, reserved_tags_ ? &*reserved_tags_ : nullptr, &request));
  host_request_ = request;
  if (request == nullptr) return left_mpich(MPI_SUCCESS);
  waker_.poll_until_finished();
}

bool Operation::advance() {
  if (!running_ || advancing_) return false;
  if (!is_mpichs()) return advance_schedule();
  int error = MPI_SUCCESS;
  if (host_request_ == nullptr || !mpich->test(host_request_, &error)) return false;
  attempt([&] { left_mpich(error); });
  return true;
}

// A schedule polls, which may run the program's callbacks, and they may call MPI.
bool Operation::advance_schedule() {
  bool moved = false;
  advancing_ = true;
  const int error = error_of([&] { moved = execution_->advance(); });
  advancing_ = false;
  if (error != MPI_SUCCESS) {
    const Answer answer = execution_->answer();
    execution_.release()->abandon();
    finish(error, answer);
    return true;
  }
  if (!execution_->done()) return moved;
  attempt([&] {
    if (execution_->answer().kind == Answer::Kind::mismatch) fail(MPI_ERR_NOT_SAME, describe_mismatch(call_));
    staging_.value().deliver();
    finish(MPI_SUCCESS);
  });
  return true;
}

void Operation::left_mpich(int error) {
  check(error);
  if (host_call_) host_call_->deliver();
  finish(MPI_SUCCESS);
}

void Operation::finish(int error, const Answer& answer) {
  running_ = false;
  error_ = error;
  waker_.finish();
  host_request_ = nullptr;
  host_call_.reset();
  if (widening_ && error == MPI_SUCCESS) widening_->narrow();
  count(answer);
  if (request_ != nullptr) mpich->complete(std::exchange(request_, nullptr), error);
}

void Operation::count(const Answer& answer) const {
  std::optional<host::Reason> reason = plan_->reason;
  const char* label = plan_->label;
  if (answer.kind == Answer::Kind::refused && plan_->method.quorum == 0) {
    reason = answer.reason;
    label = host::lasting_label({answer.algorithm, answer.radix, plan_->method.sharing}, call_.collective());
  }
  const char* const why = plan_->facts.limit ? host::describe(*plan_->facts.limit)
                          : reason           ? host::describe(*reason)
                                             : "";
  weir_rank_count_collective(call_.arguments().comm, host::name_of(call_.collective()),
                             reason ? "host" : "switch", label, why, call_.bytes(), weir_rank_now() - began_);
}

}  // namespace weir::netmod
