// The life of a collective, in whichever form: find its plan, run that or MPICH's algorithm, and be counted.
#pragma once

#include "mpich-netmod/netmod/execution.hpp"
#include "mpich-netmod/netmod/host_call.hpp"
#include "mpich-netmod/netmod/staging.hpp"
#include "mpich-netmod/netmod/widening.hpp"

namespace weir::netmod {

// What calls leave behind for their repetitions.
class Spares {
 public:
  explicit Spares(Network& network) : network_(network) {}

  Arithmetic arithmetic(MPI_Op op, MPI_Datatype type);
  std::unique_ptr<Execution> take(const std::shared_ptr<const host::Plan>& plan);
  void keep(std::unique_ptr<Execution> execution);

 private:
  Network& network_;
  std::vector<Arithmetic> arithmetics_;
  std::vector<std::unique_ptr<Execution>> executions_;  // the latest last
};

class Operation {
 public:
  Operation(const weir_call& arguments, std::shared_ptr<Communicator> communicator, Spares& spares);
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation();

  // Runs a blocking call to its end.
  void run(Waker waker);

  // Starts a non-blocking or persistent call. The request is completed, with the error if there is one.
  void start(Waker waker, Request* request);

  // Whether, having finished, it can serve another call with the same arguments; and to make it do so.
  [[nodiscard]] bool is_repeatable() const {
    return is_plain_ && error_ == MPI_SUCCESS && epoch_ == communicator_->epoch();
  }
  void repeat() { number_ = communicator_->next_number(false); }

  // True if that did anything.
  bool advance();

  [[nodiscard]] const Call& call() const { return call_; }
  [[nodiscard]] std::uint32_t number() const { return number_; }
  [[nodiscard]] const std::vector<int>& world_ranks() const { return *world_ranks_; }
  [[nodiscard]] bool running() const { return running_; }
  [[nodiscard]] bool in_switch() const;

 private:
  [[nodiscard]] bool is_mpichs() const { return plan_->method.algorithm == host::Algorithm::mpich; }
  [[nodiscard]] bool is_persistent() const { return call_.arguments().form == WEIR_PERSISTENT; }

  void begin(Waker waker);
  void begin_schedule();
  void begin_mpich();
  bool advance_schedule();
  void left_mpich(int error);
  void finish(int error) { finish(error, execution_ ? execution_->answer() : Answer{}); }
  void finish(int error, const Answer& answer);
  void count(const Answer& answer) const;

  // Runs a step, and finishes with its error if it has one.
  template <class Step>
  void attempt(const Step& step) {
    if (const int error = error_of(step)) finish(error);
  }

  std::unique_ptr<Widening> widening_;
  Call call_;
  std::shared_ptr<Communicator> communicator_;
  Spares& spares_;
  std::uint32_t number_;
  std::uint64_t epoch_;
  bool is_plain_;
  Arithmetic arithmetic_;
  std::optional<Staging> staging_;
  std::shared_ptr<const host::Plan> plan_;
  const std::vector<int>* world_ranks_ = nullptr;
  std::unique_ptr<Execution> execution_;
  std::shared_ptr<Group> group_;
  std::optional<int> reserved_tags_;

  // Of the present run.
  Waker waker_;
  bool running_ = false, advancing_ = false;
  std::int64_t began_ = 0;
  std::optional<HostCall> host_call_;
  Request* request_ = nullptr;
  Request* host_request_ = nullptr;
  int error_ = MPI_SUCCESS;
};

}  // namespace weir::netmod
