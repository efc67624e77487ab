#include "rtl-sim/traffic/schedule_load.hpp"

#include "rtl-sim/traffic/costs.hpp"

namespace weir::traffic {
namespace {

using Kind = Schedule::Kind;

bool is_eager(const Schedule::Operation& send) { return send.amount <= abi::max_inline_bytes; }

}  // namespace

ScheduleLoad::ScheduleLoad(const Schedule& schedule, const Setting& setting)
    : Load(setting.hosts),
      schedule_(schedule),
      on_flow_(setting.on_flow),
      matcher_(schedule),
      progress_(schedule.operations.size()),
      processors_(schedule.ranks),
      unfinished_(schedule.operations.size()) {
  for (const Schedule::Dependency& dependency : schedule.dependencies) ++progress_[dependency.waiter].awaited;
}

void ScheduleLoad::start(const Window& window) {
  for (Index index = 0; index < progress_.size(); ++index) {
    if (progress_[index].awaited == 0) plan_ready(index, window.from);
  }
}

// A message carries the index of its send, and a cookie is that of the operation which waits for it.
void ScheduleLoad::hear(Rank /*rank*/, Picoseconds visible_at, const abi::Event& event,
                        std::size_t /*inline_bytes*/) {
  if (const auto* received = std::get_if<abi::Received>(&event)) {
    progress_[received->envelope.data].arrival = visible_at;
    plan(received->envelope.data, visible_at, Stage::arrive);
  } else if (const auto* offered = std::get_if<abi::Offered>(&event)) {
    progress_[offered->envelope.data].offer = offered->offer;
    plan(offered->envelope.data, visible_at, Stage::arrive);
  } else {
    const Index index = std::get<abi::Done>(event).cookie & own_mask;
    if (schedule_.operations[index].kind == Kind::recv)
      progress_[progress_[index].partner].arrival = visible_at;
    plan(index, visible_at, Stage::take_done);
  }
}

void ScheduleLoad::step(Rank rank, Picoseconds now, std::uint64_t token) {
  const auto index = static_cast<Index>(token);
  const Operation& operation = schedule_.operations[index];
  const HostKeys& costs = hosts().platform.host;
  switch (static_cast<Stage>(token >> 32)) {
    case Stage::ready_send:
      return plan(index, occupy(index, now, host_cost(costs, operation.amount), Stage::post), Stage::start);
    case Stage::ready_calc: {
      const double picoseconds = static_cast<double>(operation.amount) * 1000 * costs.compute_scale;
      return plan(index, occupy(index, now, Picoseconds(std::llround(picoseconds)), Stage::finish),
                  Stage::start);
    }
    case Stage::ready_recv:
      release(index, now, true);
      if (const auto send = matcher_.post(index)) meet(*send, index, now);
      return;
    case Stage::start:
      return release(index, now, true);
    case Stage::post:
      if (processors_[rank].outbox.empty()) plan(index, now, Stage::flush);
      return processors_[rank].outbox.push(index);
    case Stage::flush:
      return flush(rank, now);
    case Stage::arrive:
      if (const auto recv = matcher_.arrive(index)) meet(index, *recv, now);
      return;
    case Stage::fetch: {
      const Index send = progress_[index].partner;
      const Operation& sent = schedule_.operations[send];
      return hosts().post(
          rank, now,
          abi::Fetch{sent.rank, progress_[send].offer, noise_address(0), sent.amount, marked(index)});
    }
    case Stage::take_done:
      occupy(index, now, costs.overhead, Stage::finish);
      return;
    case Stage::finish:
      return finish(index, now);
  }
}

void ScheduleLoad::plan(Index index, Picoseconds at, Stage stage) {
  const Operation& operation = schedule_.operations[index];
  hosts().plan(stage == Stage::arrive ? operation.peer : operation.rank, at,
               marked(std::uint64_t{static_cast<std::uint8_t>(stage)} << 32 | index));
}

void ScheduleLoad::plan_ready(Index index, Picoseconds at) {
  const Kind kind = schedule_.operations[index].kind;
  plan(index, at,
       kind == Kind::send   ? Stage::ready_send
       : kind == Kind::recv ? Stage::ready_recv
                            : Stage::ready_calc);
}

// Returns when the cpu turns to it.
Picoseconds ScheduleLoad::occupy(Index index, Picoseconds now, Picoseconds cost, Stage then) {
  const Operation& operation = schedule_.operations[index];
  std::vector<Picoseconds>& free_at = processors_[operation.rank].free_at;
  if (operation.cpu >= free_at.size()) free_at.resize(operation.cpu + 1);
  const Picoseconds begin = std::max(now, free_at[operation.cpu]);
  free_at[operation.cpu] = std::min(begin + cost, abi::end_of_time);
  plan(index, free_at[operation.cpu], then);
  return begin;
}

void ScheduleLoad::release(Index index, Picoseconds now, bool on_start) {
  if (on_start) progress_[index].start = now;
  for (Index next = schedule_.operations[index].first_dependency; next != Schedule::none;) {
    const Schedule::Dependency& dependency = schedule_.dependencies[next];
    if (dependency.on_start == on_start && --progress_[dependency.waiter].awaited == 0)
      plan_ready(dependency.waiter, now);
    next = dependency.next;
  }
}

void ScheduleLoad::finish(Index index, Picoseconds now) {
  progress_[index].is_finished = true;
  processors_[schedule_.operations[index].rank].finish = now;
  last_finish_ = std::max(last_finish_, now);
  if (--unfinished_ == 0) end_at(last_finish_);
  release(index, now, false);
}

// Nothing passes a send that waits for room, or MPI's order would break.
void ScheduleLoad::flush(Rank rank, Picoseconds now) {
  for (sim::Fifo<Index>& outbox = processors_[rank].outbox; !outbox.empty(); outbox.pop()) {
    const Index index = outbox.front();
    const Operation& send = schedule_.operations[index];
    const Rank peer = send.peer;
    if (is_eager(send)) {
      if (!hosts().try_send(rank, now, {peer, envelope(send.tag, index)}, noise(index, send.amount))) return;
      finish(index, now);
    } else {
      hosts().post(
          rank, now,
          abi::Offer{peer, envelope(send.tag, index), noise_address(index), send.amount, marked(index)});
    }
  }
}

void ScheduleLoad::meet(Index send, Index recv, Picoseconds now) {
  progress_[send].partner = recv;
  progress_[recv].partner = send;
  const Operation& sent = schedule_.operations[send];
  const HostKeys& costs = hosts().platform.host;
  const Picoseconds taking = host_cost(costs, sent.amount);
  if (is_eager(sent)) {
    occupy(recv, now, taking, Stage::finish);
  } else {
    const bool is_copied = abi::share_memory(sent.rank, sent.peer, hosts().ranks_per_host);
    occupy(recv, now, taking + costs.overhead + copy_time(costs, is_copied ? sent.amount : 0), Stage::fetch);
  }
}

std::unique_ptr<Load> make_load(const Schedule& schedule, const Setting& setting) {
  return std::make_unique<ScheduleLoad>(schedule, setting);
}

}  // namespace weir::traffic
