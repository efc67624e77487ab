#include "host-lib/goal.hpp"

#include <fmt/core.h>

#include <cmath>

#include "host-lib/algorithms/compose.hpp"

namespace weir::host {
namespace {

std::string statement(const Step& step, const Costs& costs) {
  const auto calc = [](double nanoseconds) { return fmt::format("calc {}", std::llround(nanoseconds)); };
  switch (step.kind) {
    case Step::Kind::send:
      return fmt::format("send {}b to {} tag {}", step.from.bytes, step.peer, step.tag);
    case Step::Kind::receive:
      return fmt::format("recv {}b from {} tag {}", step.to.bytes, step.peer, step.tag);
    case Step::Kind::reduce:
      return calc(costs.reduce * static_cast<double>(step.to.bytes));
    default:
      return calc(costs.copy_time(step.to.bytes));
  }
}

}  // namespace

Problem with_even_blocks(Problem problem, int members, int self) {
  if (!has_private_lengths(problem.collective)) return problem;
  const Size block = std::exchange(problem.bytes, 0) / members;
  const auto row = [&](bool is_whole) {
    std::vector<Extent> extents(is_whole ? members : 1);
    for (Size member = 0; member < std::ssize(extents); ++member) extents[member] = {member * block, block};
    return extents;
  };
  const bool is_root = self == problem.root;
  problem.gives = row(problem.collective != Collective::gatherv &&
                      (problem.collective != Collective::scatterv || is_root));
  problem.takes = row(problem.collective != Collective::scatterv &&
                      (problem.collective != Collective::gatherv || is_root));
  return problem;
}

void write_goal(std::ostream& out, const Costs& costs, const Placement& placement, const Problem& problem,
                Method method) {
  const int members = placement.members();
  // GOAL has no votes, and even blocks leave no doubt about the outcome.
  if (std::exchange(method.quorum, 0) > 0 && problem.bytes / members > method.segment) {
    method = {Algorithm::pairwise, members};
  }
  out << fmt::format("num_ranks {}\n/* {} of {} bytes: {} */\n", members, name_of(problem.collective),
                     problem.bytes, label_of(method, problem.collective));
  for (int member = 0; member < members && out; ++member) {
    const Schedule schedule =
        make_schedule(with_even_blocks(problem, members, member), placement, member, method);
    std::string text = fmt::format("\nrank {} {{\n", member);
    for (StepIndex step = 0; step < schedule.steps.size(); ++step) {
      text += fmt::format("l{}: {}\n", step, statement(schedule.steps[step], costs));
    }
    for (StepIndex step = 0; step < schedule.steps.size(); ++step) {
      for (const StepIndex waiter : schedule.waiters_of(step))
        text += fmt::format("l{} requires l{}\n", waiter, step);
    }
    out << text << "}\n";
  }
}

}  // namespace weir::host
