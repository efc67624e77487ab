// Runs a plan's schedule over libfabric: tagged messages between ranks, and collectives in the switches.
#pragma once

#include <list>

#include "host-lib/schedule/executor.hpp"
#include "mpich-netmod/netmod/arithmetic.hpp"
#include "mpich-netmod/netmod/communicator.hpp"

namespace weir::netmod {

// How the switches answered. Only a host's leader hears that, so it rides on every message.
struct Answer {
  enum class Kind : std::uint8_t { none, refused, mismatch };
  Kind kind = Kind::none;

  // Of the first refusal: why, and what the leaders ran instead.
  host::Reason reason{};
  host::Algorithm algorithm{};
  std::uint8_t custom_operator = 0;  // of a message's sender: 0 for none, or one more than its place
  std::int32_t radix = 0;
};

class Execution final : private host::Transport {
 public:
  // What differs from run to run. It must all outlive the run.
  struct Setting {
    Communicator* communicator = nullptr;
    const std::vector<int>* world_ranks = nullptr;
    Group* group = nullptr;  // if this rank offloads
    const Arithmetic* arithmetic = nullptr;
    std::uint64_t tags = 0;
    Waker waker;
  };

  // Sets a call's messages apart from those of all others.
  static std::uint64_t tags_for(std::uint32_t context_id, bool persistent, std::uint32_t number);

  Execution(Network& network, std::shared_ptr<const host::Plan> plan);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution() = default;

  [[nodiscard]] const host::Plan& plan() const { return *plan_; }

  void start(const Setting& setting, const std::byte* input, std::byte* output);

  // True if it did anything. Throws if a step has failed; the run must then be abandoned.
  bool advance();

  [[nodiscard]] bool done() const { return executor_.done(); }
  [[nodiscard]] const Answer& answer() const { return answer_; }

  // Withdraws what can be. The network may still use the rest, so the object must never be destroyed.
  void abandon();

 private:
  class StepListener final : public Listener {
   public:
    void completed(const Completion& completion) override { owner->completed(index, completion); }

    Execution* owner = nullptr;
    host::StepIndex index = 0;
  };

  // The leaders' own run of an offload that the network refused.
  struct StandIn {
    host::StepIndex index;
    std::unique_ptr<Execution> execution;
  };

  Posted send(host::StepIndex index, const host::Step& step, const std::byte* from) override;
  void receive(host::StepIndex index, const host::Step& step, std::byte* to) override;
  Posted offload(host::StepIndex index, const host::Step& step, const std::byte* from,
                 std::byte* to) override;
  void reduce(const std::byte* left, const std::byte* right, std::byte* to, host::Size bytes) override;
  void copy(const std::byte* from, std::byte* to, host::Size bytes) override;
  void poll() override;

  void completed(host::StepIndex index, const Completion& completion);
  void received(const host::Step& step, const Completion& completion);
  Posted left_switch(host::StepIndex index, int fabric_error);
  void stand_in(host::StepIndex index, host::Reason reason);
  void hear(const Answer& answer);
  [[nodiscard]] std::uint8_t custom_operator() const;
  [[nodiscard]] std::uint64_t tag_of(const host::Step& step) const;

  Network& network_;
  std::shared_ptr<const host::Plan> plan_;
  host::Executor executor_;
  std::vector<StepListener> listeners_;

  Setting setting_;
  std::uint64_t first_turn_ = 0;
  Answer answer_;
  std::list<StandIn> stand_ins_;
  int error_ = MPI_SUCCESS;
  bool abandoned_ = false;
};

}  // namespace weir::netmod
