#include "mpich-netmod/netmod/execution.hpp"

#include <fmt/core.h>
#include <rdma/fi_tagged.h>

#include <bit>

#include "mpich-netmod/netmod/offload.hpp"

namespace weir::netmod {
namespace {

using host::Step;
using host::StepIndex;

// A tag has, from its lowest bit: the step's tag, the stand-in, the call's number, whether it is persistent,
// the communicator's context, and a 1 that no active message has. The counts may wrap, as only a few are in
// use at a time.
constexpr unsigned step_bits = 18, stand_in_bits = 6, number_bits = 22, context_bits = 16;
static_assert(step_bits + stand_in_bits + number_bits + 1 + context_bits + 1 == 64);

constexpr std::uint64_t mask(unsigned bits) { return (std::uint64_t{1} << bits) - 1; }

constexpr int most_completions_a_poll = 64;

// A refusal reaches every leader, with no buffer touched.
std::optional<host::Reason> refusal(int fabric_error) {
  if (fabric_error == FI_WEIR_NO_ENTRY) return host::Reason::table_full;
  if (fabric_error == FI_WEIR_NO_WINDOW) return host::Reason::no_window;
  if (fabric_error == FI_WEIR_BROKEN) return host::Reason::earlier_mismatch;
  return std::nullopt;
}

}  // namespace

std::uint64_t Execution::tags_for(std::uint32_t context_id, bool persistent, std::uint32_t number) {
  const std::uint64_t owner =
      (mask(1) << context_bits | (context_id & mask(context_bits))) << 1 | (persistent ? 1 : 0);
  return (owner << number_bits | (number & mask(number_bits))) << (stand_in_bits + step_bits);
}

std::uint64_t Execution::tag_of(const Step& step) const {
  return setting_.tags | (step.tag & mask(step_bits));
}

std::uint8_t Execution::custom_operator() const {
  const CustomOperator* const custom = setting_.arithmetic->custom;
  return custom == nullptr ? 0 : custom->place + 1;
}

Execution::Execution(Network& network, std::shared_ptr<const host::Plan> plan)
    : network_(network),
      plan_(std::move(plan)),
      executor_(plan_->schedule, *this),
      listeners_(plan_->schedule.steps.size()) {
  for (StepIndex index = 0; index < listeners_.size(); ++index) {
    listeners_[index].owner = this;
    listeners_[index].index = index;
  }
}

void Execution::start(const Setting& setting, const std::byte* input, std::byte* output) {
  setting_ = setting;
  answer_ = {};
  executor_.start(input, output);
  if (setting.group != nullptr) first_turn_ = setting.group->take_turns(plan_->schedule.offloads.size());
}

bool Execution::advance() {
  for (bool any = false;; any = true) {
    check(error_);
    bool moved = executor_.advance();
    for (auto each = stand_ins_.begin(); each != stand_ins_.end();) {
      moved = each->execution->advance() || moved;
      if (!each->execution->done()) {
        ++each;
        continue;
      }
      hear(each->execution->answer());
      executor_.finished(each->index);
      each = stand_ins_.erase(each);
      moved = true;
    }
    if (!moved || (done() && error_ == MPI_SUCCESS)) return any || moved;
  }
}

void Execution::abandon() {
  abandoned_ = true;
  for (const StandIn& each : stand_ins_) each.execution->abandon();
  for (StepListener& listener : listeners_) {
    if (plan_->schedule.steps[listener.index].kind == Step::Kind::receive) {
      fi_cancel(&network_.endpoint()->fid, listener.context());
    }
  }
}

Execution::Posted Execution::send(StepIndex index, const Step& step, const std::byte* from) {
  const auto bytes = static_cast<std::size_t>(step.from.bytes);
  answer_.custom_operator = custom_operator();
  const auto data = std::bit_cast<std::uint64_t>(answer_);
  const fi_addr_t peer = (*setting_.world_ranks)[step.peer];
  const bool is_short = bytes <= network_.inject_size();
  const ssize_t result = is_short ? fi_tinjectdata(network_.endpoint(), from, bytes, data, peer, tag_of(step))
                                  : fi_tsenddata(network_.endpoint(), from, bytes, nullptr, data, peer,
                                                 tag_of(step), listeners_[index].context());
  if (result == -FI_EAGAIN) {
    setting_.waker.wait_for_room();
    return Posted::not_yet;
  }
  check_fabric(result, "sending a collective's message");
  return is_short ? Posted::finished : Posted::under_way;
}

void Execution::receive(StepIndex index, const Step& step, std::byte* to) {
  check_fabric(fi_trecv(network_.endpoint(), to, step.to.bytes, nullptr, (*setting_.world_ranks)[step.peer],
                        tag_of(step), 0, listeners_[index].context()),
               "receiving a collective's message");
}

Execution::Posted Execution::offload(StepIndex index, const Step& step, const std::byte* from,
                                     std::byte* to) {
  Group& group = *setting_.group;
  if (!group.use_turn(first_turn_ + step.tag, setting_.waker)) return Posted::not_yet;
  if (answer_.kind == Answer::Kind::mismatch) return Posted::finished;
  const host::Problem& problem = plan_->schedule.offloads[step.tag];
  const std::vector<int>& leaders = setting_.communicator->leaders().world_ranks;
  const Offload offload{problem, *setting_.arithmetic, static_cast<fi_addr_t>(leaders[problem.root]), from,
                        to};
  const int error = offload.post(network_, group, static_cast<int>(leaders.size()), listeners_[index]);
  return error == 0 ? Posted::under_way : left_switch(index, error);
}

void Execution::reduce(const std::byte* left, const std::byte* right, std::byte* to, host::Size bytes) {
  setting_.arithmetic->reduce(left, right, to, bytes);
}

void Execution::copy(const std::byte* from, std::byte* to, host::Size bytes) { copy_bytes(from, to, bytes); }

void Execution::poll() {
  for (int taken = 0; taken < most_completions_a_poll && network_.complete_one(false);) ++taken;
}

// An error belongs to this call, not to whichever one happens to be polling.
void Execution::completed(StepIndex index, const Completion& completion) {
  if (abandoned_ || error_ != MPI_SUCCESS) return;
  setting_.waker.wake();
  error_ = error_of([&] {
    const Step& step = plan_->schedule.steps[index];
    if (step.kind == Step::Kind::offload) {
      if (left_switch(index, completion.error) == Posted::under_way) return;
    } else if (step.kind == Step::Kind::receive) {
      received(step, completion);
    } else {
      check_fabric(-completion.error, "sending a collective's message");
    }
    executor_.finished(index);
  });
}

void Execution::received(const Step& step, const Completion& completion) {
  const bool is_shorter =
      completion.error == 0 && completion.bytes != static_cast<std::size_t>(step.to.bytes);
  if (is_shorter || completion.error == FI_ETRUNC) {
    fail(is_shorter ? MPI_ERR_NOT_SAME : MPI_ERR_TRUNCATE,
         fmt::format(
             "the ranks' collectives do not match: in {}, rank {} of the world sent {} than the {} bytes "
             "that this one expects",
             host::name_of(plan_->problem.collective), (*setting_.world_ranks)[step.peer],
             is_shorter ? "fewer" : "more", step.to.bytes));
  }
  check_fabric(-completion.error, "receiving a collective's message");
  const auto heard = std::bit_cast<Answer>(completion.data);
  hear(heard.custom_operator == custom_operator() ? heard : Answer{Answer::Kind::mismatch});
}

// After a mismatch the schedule runs to its end, so that the host's other ranks hear of it.
Execution::Posted Execution::left_switch(StepIndex index, int fabric_error) {
  if (fabric_error == FI_WEIR_MISMATCH) hear({Answer::Kind::mismatch});
  if (answer_.kind == Answer::Kind::mismatch) return Posted::finished;
  if (const auto reason = refusal(fabric_error)) {
    stand_in(index, *reason);
    return Posted::under_way;
  }
  check_fabric(-fabric_error, host::name_of(plan_->problem.collective));
  return Posted::finished;
}

void Execution::stand_in(StepIndex index, host::Reason reason) {
  const Step& step = plan_->schedule.steps[index];
  const host::Problem& problem = plan_->schedule.offloads[step.tag];
  Members& leaders = setting_.communicator->leaders();
  auto execution = std::make_unique<Execution>(
      network_,
      leaders.plans.find(problem, {problem.collective, static_cast<int>(leaders.world_ranks.size())}));
  const host::Method& method = execution->plan().method;
  hear({.kind = Answer::Kind::refused,
        .reason = reason,
        .algorithm = method.algorithm,
        .radix = method.radix});

  const std::uint64_t tags = setting_.tags | (step.tag % mask(stand_in_bits) + 1) << step_bits;
  std::byte* const from = executor_.at(step.from);
  const bool is_source = problem.collective == host::Collective::bcast && from != nullptr;
  execution->start(
      {setting_.communicator, &leaders.world_ranks, nullptr, setting_.arithmetic, tags, setting_.waker}, from,
      is_source ? from : executor_.at(step.to));
  stand_ins_.push_back({index, std::move(execution)});
}

void Execution::hear(const Answer& answer) {
  if (answer.kind > answer_.kind) answer_ = answer;
}

}  // namespace weir::netmod
