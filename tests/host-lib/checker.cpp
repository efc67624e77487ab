#include "tests/host-lib/checker.hpp"

#include <fmt/core.h>

#include <cstring>
#include <deque>
#include <memory_resource>

#include "host-lib/algorithms/compose.hpp"
#include "host-lib/schedule/executor.hpp"
#include "tests/host-lib/meaning.hpp"
#include "tests/host-lib/races.hpp"
#include "tests/host-lib/symbols.hpp"

namespace weir::test {
namespace {

using host::Collective;
using host::Size;
using host::Step;
using host::StepIndex;

Cell* cells_at(const std::byte* bytes) { return reinterpret_cast<Cell*>(const_cast<std::byte*>(bytes)); }

class Run;

class Member final : public host::Transport {
 public:
  Member(Run& run, const Case& checked, int index, const Spoil& spoil);
  Member(const Member&) = delete;
  virtual ~Member() = default;

  Posted send(StepIndex index, const Step& step, const std::byte* from) override;
  void receive(StepIndex index, const Step& step, std::byte* to) override;
  Posted offload(StepIndex index, const Step& step, const std::byte* from, std::byte* to) override;
  void reduce(const std::byte* left, const std::byte* right, std::byte* to, Size bytes) override;
  void copy(const std::byte* from, std::byte* to, Size bytes) override { std::memmove(to, from, bytes); }
  void poll() override {}

  const int self;
  const Role role;
  host::Schedule schedule;
  host::Executor executor{schedule, *this};
  std::vector<Cell> input, output;
  bool is_awake = true;

  // By step: the members whose start it follows, through any chain of steps and messages.
  std::vector<std::bitset<192>> follows;

 private:
  Run& run_;
  std::uint32_t offloads_ = 0;
};

// A step that has begun, and waits for its partners.
struct Waiting {
  Member* member = nullptr;
  StepIndex index = 0;
  Cell *from = nullptr, *to = nullptr;

  [[nodiscard]] const Step& step() const { return member->schedule.steps[index]; }
};

class Run {
 public:
  explicit Run(const Case& checked) : checked_(checked) { symbols.clear(); }

  void prove(const Spoil& spoil) {
    for (int member = 0; member < checked_.placement.members(); ++member) {
      awake_.push_back(&members_.emplace_back(*this, checked_, member, spoil));
    }
    while (!awake_.empty()) {
      Member* const member = awake_.front();
      awake_.pop_front();
      member->is_awake = false;
      member->executor.advance();
      while (!met_.empty()) finish_one();
    }
    for (const Member& member : members_) require(member.executor.done(), "a step never ends");
    for (const Member& member : members_) check_result(member);
  }

  void meet(int source, int destination, const Waiting& arrival) {
    const std::uint64_t key = std::uint64_t{arrival.step().tag} << 16 | source << 8 | destination;
    const auto [place, is_first] = messages_.emplace(key, arrival);
    if (is_first) return;
    const bool sends = arrival.step().kind == Step::Kind::send;
    const Waiting sender = sends ? arrival : place->second, receiver = sends ? place->second : arrival;
    messages_.erase(place);
    require(sender.step().kind != receiver.step().kind, "two messages have one tag");
    require(sender.step().from.bytes == receiver.step().to.bytes, "a message is not as long as expected");
    std::copy_n(sender.from, sender.step().from.bytes / cell_bytes, receiver.to);
    if (checked_.collective == Collective::barrier) {
      receiver.member->follows[receiver.index] |= sender.member->follows[sender.index];
    }
    met_.insert(met_.end(), {sender, receiver});
  }

  void meet_in_switch(const Waiting& arrival) {
    const host::Placement& placement = checked_.placement;
    const int host = placement.host_of(arrival.member->self);
    require(placement.by_host()[host].front() == arrival.member->self, "a member that is no leader offloads");
    std::vector<Waiting>& all = offloads_[arrival.step().tag];
    all.push_back(arrival);
    if (std::ssize(all) < placement.hosts()) return;
    std::ranges::sort(all, {}, [](const Waiting& each) { return each.member->self; });
    run_in_switch(all);
    met_.insert(met_.end(), all.begin(), all.end());
  }

  static inline Symbols symbols;

 private:
  // One vector, of which each leader gives a part and takes a part.
  void run_in_switch(const std::vector<Waiting>& all) {
    const auto problem_of = [](const Waiting& each) {
      host::Problem problem = each.member->schedule.offloads.at(each.step().tag);
      problem.in_place = false;
      return problem;
    };
    const host::Problem problem = problem_of(all.front());
    const Collective kind = problem.collective;
    const bool gathers = kind == Collective::gather || kind == Collective::allgather;
    std::vector<Cell> vector(problem.bytes / cell_bytes);
    std::vector<Size> starts{0};
    std::bitset<192> arrived;
    for (std::size_t host = 0; host < all.size(); ++host) {
      require(problem_of(all[host]) == problem, "leaders disagree on an offload");
      const bool spreads = kind == Collective::bcast || kind == Collective::scatter;
      const bool collects = kind == Collective::reduce || kind == Collective::gather;
      require(static_cast<int>(host) == problem.root || ((!spreads || all[host].step().from.bytes == 0) &&
                                                         (!collects || all[host].step().to.bytes == 0)),
              "an offload names another root than it has");
      starts.push_back(starts.back() +
                       (problem.lengths.empty() ? problem.bytes / std::ssize(all) : problem.lengths[host]) /
                           cell_bytes);
      for (Size cell = 0; cell < all[host].step().from.bytes / cell_bytes; ++cell) {
        Cell& value = vector.at((gathers ? starts[host] : 0) + cell);
        value = host::reduces(kind) && host > 0 ? symbols.combine(value, all[host].from[cell])
                                                : all[host].from[cell];
      }
      if (kind == Collective::barrier) arrived |= all[host].member->follows[all[host].index];
    }
    for (std::size_t host = 0; host < all.size(); ++host) {
      for (Size cell = 0; cell < all[host].step().to.bytes / cell_bytes; ++cell) {
        all[host].to[cell] = vector.at((host::has_blocks(kind) && !gathers ? starts[host] : 0) + cell);
      }
      if (kind == Collective::barrier) all[host].member->follows[all[host].index] = arrived;
    }
  }

  void finish_one() {
    const Waiting waiting = met_.back();
    met_.pop_back();
    if (checked_.collective == Collective::barrier) pass_on(*waiting.member, waiting.index);
    waiting.member->executor.finished(waiting.index);
    if (!std::exchange(waiting.member->is_awake, true)) awake_.push_back(waiting.member);
  }

  static void pass_on(Member& member, StepIndex index) {
    for (const StepIndex waiter : member.schedule.waiters_of(index)) {
      member.follows[waiter] |= member.follows[index];
      if (member.schedule.steps[waiter].kind == Step::Kind::join) pass_on(member, waiter);
    }
  }

  void check_result(const Member& member) const {
    for (std::size_t cell = 0; cell < member.role.wanted.size(); ++cell) {
      const Wanted& wanted = member.role.wanted[cell];
      const Symbol& found = symbols[member.output[cell]];
      require(found.place == wanted.place, "a result is missing or misplaced, or has a contribution twice");
      const auto all = ~std::bitset<192>() >> (191 - wanted.last + wanted.first) << wanted.first;
      require(found.contributors == all, "a result has the wrong contributors");
      require(!checked_.ordered || found.in_order, "operands are out of order");
      if (checked_.collective == Collective::allreduce) {
        require(found.expression == symbols[members_.front().output[cell]].expression,
                "members get different bits");
      }
    }
    if (checked_.collective != Collective::barrier) return;
    std::bitset<192> heard;
    for (const auto& step : member.follows) heard |= step;
    require(heard.set(member.self).count() == members_.size(), "a member leaves a barrier early");
  }

  const Case& checked_;
  std::deque<Member> members_;
  std::deque<Member*> awake_;
  std::pmr::unsynchronized_pool_resource pool_;
  std::pmr::unordered_map<std::uint64_t, Waiting> messages_{&pool_};
  std::map<std::uint32_t, std::vector<Waiting>> offloads_;
  std::vector<Waiting> met_;
};

Member::Member(Run& run, const Case& checked, int index, const Spoil& spoil)
    : self(index),
      role(role_of(checked, index)),
      schedule(host::make_schedule(role.problem, checked.placement, index, checked.method)),
      input(role.gives_in_output ? 0 : role.given),
      output(
          std::max<std::size_t>(role.wanted.size(), role.gives_in_output ? role.given_at + role.given : 0)),
      run_(run) {
  if (spoil) spoil(index, schedule);
  Cell* const given = role.gives_in_output ? output.data() + role.given_at : input.data();
  for (int cell = 0; cell < role.given; ++cell) given[cell] = Run::symbols.contribution(index, cell);
  check_for_races(schedule,
                  {std::ssize(input) * cell_bytes, std::ssize(output) * cell_bytes, schedule.scratch_bytes},
                  !role.wanted.empty() && (checked.collective != Collective::bcast || index != checked.root));
  if (checked.collective == Collective::barrier)
    follows.assign(schedule.steps.size(), std::bitset<192>().set(index));

  executor.start(reinterpret_cast<std::byte*>(input.data()), reinterpret_cast<std::byte*>(output.data()));
  Cell* const scratch = cells_at(executor.at({host::Space::scratch, 0, schedule.scratch_bytes}));
  std::fill_n(scratch, schedule.ballot.offset / cell_bytes, Symbols::nothing);
  std::fill(scratch + schedule.ballot.end() / cell_bytes, scratch + schedule.scratch_bytes / cell_bytes,
            Symbols::nothing);
}

Member::Posted Member::send(StepIndex index, const Step& step, const std::byte* from) {
  run_.meet(self, step.peer, {this, index, cells_at(from)});
  return Posted::under_way;
}

void Member::receive(StepIndex index, const Step& step, std::byte* to) {
  run_.meet(step.peer, self, {this, index, nullptr, cells_at(to)});
}

Member::Posted Member::offload(StepIndex index, const Step& step, const std::byte* from, std::byte* to) {
  if (step.tag != offloads_) return Posted::not_yet;
  ++offloads_;
  run_.meet_in_switch({this, index, cells_at(from), cells_at(to)});
  return Posted::under_way;
}

void Member::reduce(const std::byte* left, const std::byte* right, std::byte* to, Size bytes) {
  for (Size cell = 0; cell < bytes / cell_bytes; ++cell) {
    cells_at(to)[cell] = Run::symbols.combine(cells_at(left)[cell], cells_at(right)[cell]);
  }
}

}  // namespace

std::string fault_in(const Case& checked, const Spoil& spoil) {
  try {
    Run(checked).prove(spoil);
    return "";
  } catch (const std::runtime_error& fault) {
    const host::Method& method = checked.method;
    return fmt::format(
        "{}: {} by {} (sharing {}, host radix {}, segment {}, piece {}) on {} members of {} hosts; {} cells, "
        "root {}, "
        "ordered {}, in place {}, uneven {}",
        fault.what(), name_of(checked.collective), label_of(method, checked.collective),
        static_cast<int>(method.sharing), method.host_radix, method.segment, method.cutting.piece,
        checked.placement.members(), checked.placement.hosts(), checked.cells, checked.root, checked.ordered,
        checked.in_place, checked.uneven);
  }
}

}  // namespace weir::test
