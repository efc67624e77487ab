#include "host-lib/schedule/executor.hpp"

#include <algorithm>

namespace weir::host {
namespace {

using Kind = Step::Kind;
using Posted = Transport::Posted;

// More scratch than this is given back after each run.
constexpr Size most_scratch_kept = 256 << 10;

}  // namespace

void Executor::start(const std::byte* input, std::byte* output) {
  if (!scratch_ && schedule_.scratch_bytes > 0) {
    scratch_ = std::make_unique_for_overwrite<std::byte[]>(schedule_.scratch_bytes);
  }
  spaces_ = {const_cast<std::byte*>(input), output, scratch_.get()};
  if (std::byte* const ballot = at(schedule_.ballot)) {
    std::fill_n(ballot, schedule_.ballot.bytes, std::byte{0});
    *ballot = std::byte{schedule_.votes_yes};
  }
  awaited_ = schedule_.awaited;
  unfinished_ = awaited_.size();
  for (const StepIndex index : schedule_.first_steps) make_ready(index);
}

// In integers, because a buffer may be MPI_BOTTOM.
std::byte* Executor::at(const Region& region) const {
  if (region.bytes == 0) return nullptr;
  const auto base = reinterpret_cast<std::intptr_t>(spaces_[static_cast<std::size_t>(region.space)]);
  return reinterpret_cast<std::byte*>(base + region.offset);
}

bool Executor::is_dropped(const Step& step) const {
  return step.when != Step::When::always &&
         (*at(schedule_.ballot) != std::byte{0}) != (step.when == Step::When::if_carried);
}

void Executor::make_ready(StepIndex index) {
  const Step& step = schedule_.steps[index];
  switch (is_dropped(step) ? Kind::join : step.kind) {
    case Kind::send:
      return sends_.push(index);
    case Kind::receive:
      return receives_.push_back(index);
    case Kind::offload:
      return offloads_.push(index);
    default:
      return local_.push(index);
  }
}

void Executor::finished(StepIndex index) {
  const Step& step = schedule_.steps[index];
  if (step.kind == Kind::receive && !is_dropped(step)) --receiving_;
  for (const StepIndex waiter : schedule_.waiters_of(index)) {
    if (--awaited_[waiter] == 0) make_ready(waiter);
  }
  if (--unfinished_ == 0 && schedule_.scratch_bytes > most_scratch_kept) scratch_.reset();
}

bool Executor::advance() {
  for (bool any = false;; any = true) {
    if (offload() || communicate()) continue;
    if (local_.empty()) return any;
    compute();
  }
}

// Receives come first: for a long message that is waiting, posting one starts the transfer.
bool Executor::communicate() {
  bool any = !receives_.empty();
  receiving_ += receives_.size();
  for (const StepIndex index : receives_)
    transport_.receive(index, schedule_.steps[index], at(schedule_.steps[index].to));
  receives_.clear();

  for (; !sends_.empty(); any = true) {
    const StepIndex index = sends_.front();
    // An earlier copy may be packing an earlier message. Out of their order, all members' messages to one
    // peer could meet.
    if (!local_.empty() && local_.front() < index && schedule_.steps[local_.front()].kind == Kind::copy)
      break;
    const Step& step = schedule_.steps[index];
    const Posted posted = transport_.send(index, step, at(step.from));
    if (posted == Posted::not_yet) break;
    sends_.pop();
    if (posted == Posted::finished) finished(index);
  }
  return any;
}

bool Executor::offload() {
  if (offloads_.empty()) return false;
  const StepIndex index = offloads_.front();
  const Step& step = schedule_.steps[index];
  const Posted posted = transport_.offload(index, step, at(step.from), at(step.to));
  if (posted == Posted::not_yet) return false;
  offloads_.pop();
  if (posted == Posted::finished) finished(index);
  return true;
}

void Executor::compute() {
  const StepIndex index = local_.front();
  local_.pop();
  const Step& step = schedule_.steps[index];
  if (is_dropped(step)) return finished(index);
  if (step.kind == Kind::copy) transport_.copy(at(step.from), at(step.to), step.to.bytes);
  if (step.kind == Kind::reduce) {
    // A long message moves only once its receiver has seen it.
    if (step.to.bytes > long_work && receiving_ > 0) {
      transport_.poll();
      while (offload() || communicate()) {
      }
    }
    transport_.reduce(at(step.from), at(step.with), at(step.to), step.to.bytes);
  }
  finished(index);
}

}  // namespace weir::host
