#include "cli/profile/ending.hpp"

namespace weir::profile {
namespace {

Picoseconds partners_arrival(const Operation* operation) {
  return operation->partner() ? operation->partner()->time : Picoseconds{};
}

// An operation that ends in a wait moves with whichever of its two ranks came last.
Picoseconds gain_of_end(const Operation& operation, const abi::Call& call, const Gains& before) {
  const std::optional<Moment>& partner = operation.partner();
  const abi::Role role = operation.function().role;
  if (!partner) return role == abi::Role::send || role == abi::Role::receive ? before.own : before.largest;
  const bool came_last = partner->time >= call.began || role == abi::Role::meeting;
  return came_last ? partner->gain : std::max(partner->gain, before.own);
}

}  // namespace

// The end of a collective is known, so each gets the time up to it. Messages share the rest: the waiting goes
// to the one whose partner came last, and the transfer by their bytes.
Picoseconds share_time(const Ending& ending) {
  const auto middle = std::partition(ending.finished.begin(), ending.finished.end(),
                                     [](const Operation* each) { return each->is_collective(); });
  const std::span<Operation*> collectives(ending.finished.begin(), middle),
      others(middle, ending.finished.end());
  std::ranges::sort(collectives, {}, &Operation::left_meeting);

  Picoseconds from = ending.call.began, all_waiting{};
  std::uint64_t calls = 1;
  for (Operation* operation : collectives) {
    const bool is_last = operation == ending.finished.back();
    const Picoseconds to = is_last ? ending.time : std::clamp(operation->left_meeting(), from, ending.time);
    const Picoseconds waiting = std::clamp(partners_arrival(operation), from, to) - from;
    operation->spend(ending.function.number, std::exchange(calls, 0), waiting, to - from - waiting);
    all_waiting += waiting;
    from = to;
  }
  if (others.empty()) return all_waiting;

  const Operation* const latest = std::ranges::max(others, {}, partners_arrival);
  const Picoseconds waiting = std::clamp(partners_arrival(latest), from, ending.time) - from;
  Picoseconds transfer = ending.time - from - waiting;
  double weight_left = 0;
  for (const Operation* operation : others) weight_left += static_cast<double>(operation->bytes() + 1);
  for (Operation* operation : others) {
    const auto weight = static_cast<double>(operation->bytes() + 1);
    const Picoseconds share = operation == others.back()
                                  ? transfer
                                  : std::chrono::floor<Picoseconds>(transfer * (weight / weight_left));
    operation->spend(ending.function.number, std::exchange(calls, 0),
                     operation == latest ? waiting : Picoseconds{}, share);
    transfer -= share;
    weight_left -= weight;
  }
  return all_waiting + waiting;
}

Picoseconds gain_after(const Ending& ending, const Gains& before) {
  const abi::Call& call = ending.call;
  const Picoseconds blocked = ending.time - call.began - call.work + call.polling;

  // Any call that makes progress may be working for a collective.
  const bool works_for_free = before.has_collectives_under_way && ending.function.role != abi::Role::send;
  const Picoseconds free_work = works_for_free ? call.work : Picoseconds{};
  Picoseconds gain = before.own + blocked + free_work;

  bool ends_with_collective = false;
  std::optional<Picoseconds> of_others;
  for (const Operation* operation : ending.finished) {
    gain = std::min(gain, ending.time - operation->earliest_if_free());
    if (operation->is_collective()) {
      ends_with_collective = ends_with_collective || operation->left_meeting() >= ending.time;
    } else {
      of_others = std::max(of_others.value_or(Picoseconds{}), gain_of_end(*operation, call, before));
    }
  }
  if (blocked <= Picoseconds{} || ends_with_collective || (!of_others && !ending.finished.empty()))
    return gain;
  return std::min(gain, of_others.value_or(before.largest) + free_work);
}

}  // namespace weir::profile
