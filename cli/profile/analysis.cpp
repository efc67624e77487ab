#include "cli/profile/analysis.hpp"

namespace weir::profile {

using abi::Role;

void Analysis::take(Rank rank, Picoseconds time, const abi::Note& note, std::string_view text) {
  State& state = ranks_[rank];
  state.rank = rank;
  state.time = time;
  std::visit(
      [&]<class Fields>(const Fields& fields) {
        if constexpr (std::is_same_v<Fields, abi::Named>) {
          communicators_.name(rank, fields.comm, text);
        } else {
          on(state, fields);
        }
      },
      note);
}

void Analysis::on(State& state, const abi::Began& note) {
  begin(state, note.call);
  state.has_begun = true;
}

void Analysis::on(State& state, const abi::Ended& note) {
  const abi::Call& call = note.call;
  if (call.began < Picoseconds{} || call.began > state.time) return;
  const Function& function = labels_.function(state.rank, call.id);
  const bool has_collectives = !state.collectives.empty() || function.role == Role::collective ||
                               std::ranges::any_of(state.finished, &Operation::is_collective) ||
                               std::ranges::any_of(state.started, &Operation::is_collective);
  const Picoseconds waiting = book_end(state, function, call);

  Picoseconds& gain = state.figures.gain;
  if (call.polling > Picoseconds{}) gain -= std::exchange(state.gain_of_polls, {});
  gain = gain_after({function, call, state.time, state.finished}, {gain, largest_gain_, has_collectives});
  largest_gain_ = std::max(largest_gain_, gain);

  if (trace_ != nullptr) {
    trace_->add_call(state.rank, function, call.began, state.time, waiting,
                     state.finished.empty() ? state.started : state.finished);
  }
  for (Operation* operation : state.finished) settle(state, *operation);
  state.finished.clear();
  state.started.clear();
  if (!state.freed.empty()) release_freed(state);
}

// Returns the part of the call that was waiting.
Picoseconds Analysis::book_end(State& state, const Function& function, const abi::Call& call) {
  const Picoseconds length = state.time - call.began;
  if (function.role == Role::free_request) {
    if (Operation* freed = find(state, call.request)) settle(state, *freed);
  }
  const bool has_own = state.finished.empty() && state.started.empty();
  if (has_own && !std::exchange(state.has_begun, false)) begin(state, call);
  Operation& own = *state.current;
  if (!state.loose_polls.empty()) book_loose_polls(state, function.role == Role::receive ? &own : nullptr);

  if (has_own && call.request != 0 && is_operation(function.role)) {
    Owned& kept = state.requests[call.request];
    if (kept == nullptr) kept = std::make_unique<Operation>();
    settle(state, *kept);
    std::swap(kept, state.current);
    state.started.push_back(&own);
  } else if (has_own) {
    complete(state, own, std::exchange(state.own_message, {}).value_or(abi::Completed{.source = -1}));
  }

  const auto shares = static_cast<std::int64_t>(state.started.size());
  for (std::int64_t i = 0; i < shares; ++i) {
    const Picoseconds share = length / shares + (i == 0 ? length % shares : Picoseconds{});
    state.started[i]->spend(function.number, i == 0 ? 1U : 0U, {}, share);
  }
  return shares > 0 ? Picoseconds{} : share_time({function, call, state.time, state.finished});
}

void Analysis::on(State& state, const abi::Polled& note) {
  if (note.began < Picoseconds{} || note.began > note.ended) return;
  const Function& function = labels_.function(state.rank, note.id);
  if (trace_ != nullptr) trace_->add_polls(state.rank, function, note);
  Operation* const operation = find(state, note.request);
  const bool serves_collectives =
      !state.collectives.empty() || (operation != nullptr && operation->is_collective());
  if (function.role == Role::poll && serves_collectives) {
    state.figures.gain += note.time;
    state.gain_of_polls += note.time;
    largest_gain_ = std::max(largest_gain_, state.figures.gain);
  }
  if (operation != nullptr) return operation->spend_polling(function.number, note);
  state.loose_polls.push_back(note);
}

// Probes belong to the receive that follows them.
void Analysis::book_loose_polls(State& state, Operation* receive) {
  for (const abi::Polled& polls : state.loose_polls) {
    const Function& function = labels_.function(state.rank, polls.id);
    Member* const member = communicators_.find(state.rank, polls.comm);
    Operation alone;
    alone.prepare(function, {}, member);
    const bool leads_to_receive = receive != nullptr && member != nullptr && receive->member() == member;
    (leads_to_receive ? *receive : alone).spend_polling(function.number, polls);
    alone.settle(state.figures.ledger);
  }
  state.loose_polls.clear();
}

void Analysis::on(State& state, const abi::Started& note) {
  Operation* const operation = find(state, note.request);
  if (operation == nullptr) return;
  settle(state, *operation);
  start(state, *operation, state.time);
  state.started.push_back(operation);
}

void Analysis::on(State& state, const abi::Completed& note) {
  if (note.request == 0) {
    state.own_message = note;
  } else if (Operation* operation = find(state, note.request);
             operation != nullptr && operation->is_under_way()) {
    complete(state, *operation, note);
  }
}

// The netmod knows a collective by its communicator and its start.
void Analysis::on(State& state, const abi::Counted& note) {
  const Member* const member = communicators_.find(state.rank, note.comm);
  const std::uint16_t label = labels_.of_tally(state.rank, note.tally);
  const auto earliest = std::reverse_iterator(state.collectives.lower_bound({member, Picoseconds::min()}));
  const auto latest = std::reverse_iterator(state.collectives.upper_bound({member, note.began}));
  if (latest == earliest) return;
  const auto named = std::find_if(latest, earliest, [&](const auto& entry) {
    return labels_[entry.second->label()].operation == labels_[label].operation;
  });
  const auto best = std::prev((named != earliest ? named : latest).base());
  best->second->count(label, note.bytes);
  best->second->leave_meeting(state.time);
  state.collectives.erase(best);
}

void Analysis::on(State& state, const abi::Accepted& note) {
  if (note.sender < ranks_.size())
    ranks_[note.sender].accepted[state.rank] = {note.since, state.figures.gain};
}

void Analysis::on(State& state, const abi::Created& note) {
  on(state, abi::Freed{note.comm});
  communicators_.create(state.rank, note, state.time, labels_.function(state.rank, note.by).name);
}

// The call that frees it may yet book its time there.
void Analysis::on(State& state, const abi::Freed& note) {
  if (Member* member = communicators_.forget(state.rank, note.comm)) state.freed.push_back(member);
}

void Analysis::release_freed(State& state) {
  std::erase_if(state.requests, [&](const auto& entry) {
    const bool goes = std::ranges::count(state.freed, entry.second->member()) > 0;
    if (goes) settle(state, *entry.second);
    return goes;
  });
  for (Member* member : std::exchange(state.freed, {})) communicators_.release(*member);
}

void Analysis::begin(State& state, const abi::Call& call) {
  const Function& function = labels_.function(state.rank, call.id);
  settle(state, *state.current);
  state.current->prepare(function, call,
                         call.comm != 0 ? communicators_.find(state.rank, call.comm) : nullptr);
  if (!function.is_persistent && is_operation(function.role)) start(state, *state.current, call.began);
}

void Analysis::start(State& state, Operation& operation, Picoseconds time) {
  operation.start({time, state.figures.gain});
  if (operation.is_collective()) state.collectives.emplace(Start{operation.member(), time}, &operation);
}

void Analysis::complete(State& state, Operation& operation, const abi::Completed& note) {
  std::optional<Moment> accepted;
  if (const Member* destination = state.accepted.empty() ? nullptr : operation.destination()) {
    if (const auto found = state.accepted.find(destination->rank); found != state.accepted.end()) {
      accepted = found->second;
    }
  }
  operation.leave_meeting(state.time);
  operation.complete(note, accepted);
  state.finished.push_back(&operation);
}

void Analysis::settle(State& state, Operation& operation) {
  const auto [first, last] = state.collectives.equal_range({operation.member(), operation.started()});
  const auto entry = std::find_if(first, last, [&](const auto& each) { return each.second == &operation; });
  if (entry != last) state.collectives.erase(entry);
  operation.settle(state.figures.ledger);
}

Operation* Analysis::find(State& state, int request) {
  const auto found = state.requests.find(request);
  return found == state.requests.end() ? nullptr : found->second.get();
}

const RankFigures& Analysis::finish(Rank rank, const abi::Slot& slot, Picoseconds end) {
  State& state = ranks_[rank];
  state.rank = rank;
  state.figures.end = slot.account.clock;
  if (const abi::Call call = slot.journal.call; call.id != 0 && call.began <= end) {
    const Function& function = labels_.function(rank, call.id);
    if (!state.has_begun) begin(state, call);
    state.current->spend(function.number, 1, end - call.began, {});
    state.figures.end = end;
    state.figures.unfinished_call = function.name;
    if (trace_ != nullptr) trace_->add_call(rank, function, call.began, end, end - call.began, {});
  }
  book_loose_polls(state, nullptr);
  settle(state, *state.current);
  for (const auto& entry : state.requests) settle(state, *entry.second);
  return state.figures;
}

}  // namespace weir::profile
