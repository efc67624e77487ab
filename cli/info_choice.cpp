#include "cli/info_choice.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/launch/costs.hpp"
#include "cli/run_environment.hpp"
#include "host-lib/goal.hpp"
#include "host-lib/planner.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

using host::Algorithm;
using host::Size;

constexpr Size largest_size = Size{1} << 40;

// Operators of a program's own.
constexpr std::string_view commuting = "user", ordered = "user-ordered";

// One call, as `weir bench` would make it.
struct Question {
  host::Problem problem;
  host::Facts facts;
};

Question question_of(const ChoiceOptions& options, const Machine& machine, const host::Placement& placement) {
  const host::Collective collective = options.collective.value_or(host::Collective::barrier);
  const int members = placement.members();
  if (options.root >= members) refuse("--root: {} is not one of the {} ranks", options.root, members);
  Question question{{.collective = collective, .root = options.root},
                    {.collective = collective,
                     .members = members,
                     .one_host = placement.hosts() == 1,
                     .blocking = !options.nonblocking}};
  host::Problem& problem = question.problem;
  if (host::reduces(collective)) {
    problem.ordered = options.op == ordered;
    problem.element = hw::size_of(options.type);
    if (options.op == ordered || options.op == commuting) {
      question.facts.arithmetic = host::Reason::user_operator;
    } else {
      const auto op = static_cast<hw::Operator>(
          choose(options.op, {hw::operator_names.begin(), hw::operator_names.end()}));
      if (!hw::is_defined(op, options.type))
        refuse("there is no {} of {}", options.op, hw::name(options.type));
      if (!hw::computes(machine.platform.shape(), op, options.type))
        question.facts.arithmetic = host::Reason::operation;
      problem.element = hw::element_bytes(op, options.type);
    }
  }
  const bool counts_votes =
      hw::computes(machine.platform.shape(), hw::Operator::bit_or, hw::ElementType::uint8);
  if (family_of(collective) == host::Collective::alltoallv && !counts_votes)
    question.facts.arithmetic = host::Reason::operation;
  if (collective == host::Collective::barrier) return question;
  if (!options.size) refuse("--explain {} needs a --size", host::name_of(collective));
  const Size unit = problem.element * (host::has_blocks(collective) ? members : 1);
  problem.bytes = *options.size == 0 ? 0 : std::max<Size>(1, *options.size / unit) * unit;
  question.facts.empty = problem.bytes == 0 && !host::has_private_lengths(collective);
  return question;
}

std::string time_text(double nanoseconds) {
  return readable_time(Picoseconds(std::llround(nanoseconds * 1000)));
}

Json json_of(const host::Prediction& prediction, host::Collective collective) {
  const host::Method& method = prediction.method;
  const auto or_null = [](bool applies, auto value) { return applies ? Json(value) : Json(); };
  const bool has_trees = method.sharing == host::Sharing::leaders || method.sharing == host::Sharing::slices;
  return {
      {"path", method.algorithm == Algorithm::offload ? "switch" : "host"},
      {"algorithm", host::algorithm_names.at(static_cast<std::size_t>(method.algorithm))},
      {"radix", or_null(host::has_radix(method.algorithm, collective), method.radix)},
      {"sharing", host::sharing_names.at(static_cast<std::size_t>(method.sharing))},
      {"host_radix", or_null(has_trees, method.host_radix)},
      {"segment", or_null(method.segment > 0, method.segment)},
      {"piece", or_null(method.cutting.piece > 0, method.cutting.piece)},
      {"quorum", or_null(method.quorum > 0, method.quorum)},
      {"predicted_seconds", or_null(method.algorithm != Algorithm::mpich, prediction.nanoseconds * 1e-9)}};
}

void print_row(const char* mark, const Json& row) {
  const auto size = [&](const char* name) { return row[name].is_null() ? "-" : readable_size(row[name]); };
  const Json& seconds = row["predicted_seconds"];
  fmt::print("{:2}{:15}{:>5}  {:9}{:>9}{:>9}{:>13}\n", mark, row["algorithm"].get<std::string>(),
             row["radix"].is_null() ? "-" : row["radix"].dump(), row["sharing"].get<std::string>(),
             size("segment"), size("piece"),
             seconds.is_null() ? "-" : time_text(seconds.get<double>() * 1e9));
}

void print(const Json& answer, const host::Costs& costs, const Machine& machine) {
  const std::string name = answer["collective"], reason = answer["reason"], rule = answer["rule"];
  fmt::print("{} of {}; {}\n\n", name, readable_size(answer["bytes"]), machine.description());
  fmt::print("Mode {}: {}\n", answer["mode"].get<std::string>(),
             reason.empty() ? "in the switches" : fmt::format("on the hosts ({})", reason));
  if (!rule.empty()) fmt::print("Rule: {}\n", rule);
  if (const Json& chosen = answer["chosen"]; !chosen["quorum"].is_null()) {
    fmt::print(
        "The ranks vote in the switches. If none gives and takes {} blocks of up to {}, they take pairwise\n",
        chosen["quorum"].get<int>(), readable_size(chosen["segment"]));
  } else if (answer["lengths_are_private"]) {
    fmt::print("The ranks do not know each other's lengths, so the size cannot count\n");
  }

  fmt::print("\n  {:15}{:>5}  {:9}{:>9}{:>9}{:>13}\n", "algorithm", "radix", "sharing", "segment", "piece",
             "predicted");
  print_row("*", answer["chosen"]);
  for (const Json& row : answer["candidates"]) {
    if (row != answer["chosen"]) print_row("", row);
  }
  const double switches = costs.at(1, costs.hosts).group_switches;
  fmt::print("\nModel: L {} over {} switch{}, o {}, g {}, G {:.3g} ns/B; messages above {} are fetched\n",
             time_text(costs.latency_over(switches)), switches, switches == 1 ? "" : "es",
             time_text(costs.overhead), time_text(costs.gap),
             costs.wire_time(costs.packet_bytes) / static_cast<double>(costs.packet_bytes),
             readable_size(static_cast<double>(costs.eager_bytes)));
}

void export_goal(const ChoiceOptions& options, const host::Costs& costs, const host::Placement& placement,
                 const host::Problem& problem, const host::Method& method) {
  if (method.algorithm == Algorithm::offload)
    refuse("--goal: GOAL has no switch collectives; add --collectives host");
  if (method.algorithm == Algorithm::mpich)
    refuse("--goal: this call runs MPICH's algorithm, which has no schedule");
  if (placement.members() > static_cast<int>(max_ranks))
    refuse("--goal: a schedule has at most {} ranks, as a run has", max_ranks);
  std::ofstream file;
  if (options.goal != "-") {
    if (!options.overwrite && std::filesystem::is_regular_file(options.goal)) {
      refuse("--goal: {} exists; add --overwrite to replace it", options.goal);
    }
    file.open(options.goal);
  }
  std::ostream& out = options.goal == "-" ? std::cout : file;
  host::write_goal(out, costs, placement, problem, method);
  if (!out.flush()) refuse("--goal: cannot write {}: {}", options.goal, std::strerror(errno));
}

}  // namespace

void add_choice_options(Command& command, ChoiceOptions& choice) {
  command.option("--explain", "COLLECTIVE", "Says how a collective would run, with the predicted times",
                 [&](const auto& text) { choice.collective = host::parse_collective(text); });
  command.option("--size", "SIZE", "Its largest buffer at a rank, as in 4K", [&](const auto& text) {
    if (parse_size(text) >= largest_size) refuse("'{}' is not below {}", text, readable_size(largest_size));
    choice.size = parse_size(text);
  });
  command.option("--collectives", "MODE", "As for `weir run`",
                 [&](const auto& text) { choice.mode = host::parse_mode(parse_collectives(text)); });
  command.option("--root", "RANK", "Its root (default 0)",
                 [&](const auto& text) { choice.root = static_cast<int>(parse_count(text, 0, max_hosts)); });
  command.option("--op", "NAME", "Its operator (default sum); user and user-ordered are a program's own",
                 [&](const auto& text) {
                   Words names(hw::operator_names.begin(), hw::operator_names.end());
                   names.insert(names.end(), {commuting, ordered});
                   choice.op = names[choose(text, names)];
                 });
  command.option("--type", "NAME", "Its elements (default float64)", [&](const auto& text) {
    choice.type = static_cast<hw::ElementType>(
        choose(text, {hw::element_type_names.begin(), hw::element_type_names.end()}));
  });
  command.flag("--nonblocking", "Takes it to be non-blocking or persistent", choice.nonblocking);
  command.option("--goal", "FILE", "Writes its schedule as GOAL, for `weir traffic`; - is stdout",
                 [&](const auto& text) {
                   if (text.empty()) refuse("the file's name is empty");
                   choice.goal = text;
                 });
  command.flag("--overwrite", "Lets --goal replace a file", choice.overwrite);
}

void check_choice_options(const Command& command, const ChoiceOptions& choice) {
  if (choice.collective && !command.was_given("-n")) refuse("--explain needs the number of ranks, -n");
  for (const char* name :
       {"--size", "--collectives", "--root", "--op", "--type", "--nonblocking", "--goal", "--overwrite"}) {
    if (!choice.collective && command.was_given(name)) refuse("{} needs --explain COLLECTIVE", name);
  }
}

void explain(const ChoiceOptions& options, const Machine& machine, bool as_json) {
  const host::Costs costs = launch::costs_of(machine.platform, machine.network);
  const host::Rules rules = rules_of(machine.platform);
  host::Planner planner(
      costs, host::Placement::packed(static_cast<int>(machine.network.placement.size()), costs.ranks_a_host));
  const auto [problem, facts] = question_of(options, machine, planner.placement());
  const host::Decision decision = planner.decide(options.mode, facts, problem, rules);
  if (!options.goal.empty())
    export_goal(options, costs, planner.placement(), problem, decision.chosen.method);
  if (options.goal == "-") return;

  Json answer{{"format", 1},
              {"collective", host::name_of(problem.collective)},
              {"bytes", problem.bytes},
              {"lengths_are_private", host::has_private_lengths(problem.collective)},
              {"mode", host::mode_names.at(static_cast<std::size_t>(options.mode))},
              {"reason", decision.reason ? host::describe(*decision.reason) : ""},
              {"rule", decision.rule != nullptr ? decision.rule->text : ""},
              {"chosen", json_of(decision.chosen, problem.collective)},
              {"candidates", Json::array()}};
  const bool may_offload = !host::why_host(host::Mode::offload, facts);
  if (host::has_schedules(host::Mode::host, facts)) {
    for (const host::Prediction& each : planner.candidates(problem)) {
      if (may_offload || each.method.algorithm != Algorithm::offload) {
        answer["candidates"].push_back(json_of(each, problem.collective));
      }
    }
  }
  if (!as_json) return print(answer, costs, machine);
  answer.update(machine.json());
  fmt::print("{}", json_text(answer));
}

}  // namespace weir::cli
