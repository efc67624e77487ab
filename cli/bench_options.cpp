#include "cli/bench_options.hpp"

#include <algorithm>

#include "rtl-sim/platform/platform.hpp"
#include "rtl-sim/platform/quantities.hpp"

namespace weir::cli {
namespace {

template <class Enum, std::size_t Count>
Enum choose_except(const std::string& text, const std::array<std::string_view, Count>& names,
                   const Words& left_out) {
  Words offered(names.begin(), names.end());
  for (const std::string_view name : left_out) std::erase(offered, name);
  return static_cast<Enum>(std::ranges::find(names, offered[choose(text, offered)]) - names.begin());
}

// By bench::Kind.
Words bench_names() {
  Words names;
  for (const bench::Pattern& pattern : bench::patterns) names.push_back(pattern.name);
  return names;
}

// As OSU reads them: MIN:MAX, MAX, MIN: or :MAX.
void read_sizes(const std::string& text, bench::Plan& plan) {
  const std::size_t colon = text.find(':');
  const std::string least = colon == std::string::npos ? "" : text.substr(0, colon);
  const std::string most = colon == std::string::npos ? text : text.substr(colon + 1);
  if (!least.empty()) plan.least_size = parse_size(least);
  plan.most_size =
      most.empty() && !least.empty() ? std::max(plan.most_size, plan.least_size) : parse_size(most);
  if (least.empty()) plan.least_size = std::min(plan.least_size, plan.most_size);
  if (plan.least_size > plan.most_size)
    refuse("in '{}' the least size is above the largest; write MIN:MAX", text);
}

}  // namespace

void add_bench_options(Command& command, BenchOptions& bench) {
  bench::Plan& plan = bench.plan;
  command.option(
      "COLLECTIVE", "", listed(bench_names()),
      [&](const auto& text) { plan.kind = static_cast<bench::Kind>(choose(text, bench_names())); },
      Command::Repeats::refused);
  command.option("-m,--message-size", "[MIN:]MAX", "Sizes in bytes; K and M are allowed (default 8:4M)",
                 [&](const auto& text) { read_sizes(text, plan); });
  command.option("--factor", "N", "Between one size and the next (default 2)",
                 [&](const auto& text) { plan.factor = parse_count(text, 2, 1 << 30); });
  command.option("-i,--iterations", "N", "Timed calls a size (default 3 up to 4 KiB, then 1)",
                 [&](const auto& text) { plan.iterations = parse_count(text, 1, 10'000); });
  command.option("--repeat", "N", "As -i, and shows the median and the 99th percentile too",
                 [&](const auto& text) {
                   plan.iterations = parse_count(text, 1, 10'000);
                   plan.shows_spread = true;
                 });
  command.option("--skew", "TIME",
                 "Each rank arrives late by a seeded time drawn evenly from 0 to this, as in 20us",
                 [&](const auto& text) {
                   plan.skew_nanoseconds =
                       std::chrono::ceil<std::chrono::nanoseconds>(parse_time(text, {}, 10s)).count();
                 });
  command.option("-x,--warmup", "N", "Untimed calls a size (default: one, of at most 16 KiB)",
                 [&](const auto& text) { plan.warm_ups = static_cast<int>(parse_count(text, 0, 10'000)); });
  command.option("--type", "TYPE", type_help, [&](const auto& text) { plan.type = parse_type(text); });
  command.option("--op", "OPERATOR", operator_help,
                 [&](const auto& text) { plan.op = parse_operator(text); });
  command.option("--communicators", "K", "Runs K disjoint communicators (rank mod K), alone and then at once",
                 [&](const auto& text) { plan.communicators = parse_count(text, 1, max_ranks / 2); });
  command.flag("--overlap", "Runs the non-blocking form beside a sleep as long as itself", plan.overlap);
  command.flag("--json", "Prints JSON in place of the table", bench.json);
  add_run_options(command, bench.run);
  command.require("COLLECTIVE");
  command.require("-n");
  command.describe("--compute", "none: a benchmark charges no compute");
  bench.run.job.compute = launch::Compute::none;
}

hw::ElementType parse_type(const std::string& text) {
  return choose_except<hw::ElementType>(text, hw::element_type_names, {"float16", "bfloat16"});
}

hw::Operator parse_operator(const std::string& text) {
  return choose_except<hw::Operator>(text, hw::operator_names, {"minloc", "maxloc"});
}

void check_defined(hw::Operator op, hw::ElementType type) {
  if (!hw::is_defined(op, type))
    refuse("--op: {} takes integers, not {}; add --type int32, say", name(op), name(type));
}

void complete(BenchOptions& options, const Command& command) {
  bench::Plan& plan = options.plan;
  plan.seed = options.run.machine.seed;
  plan.crowded = !options.run.machine.background.empty();
  const Rank ranks = options.run.machine.ranks;
  if (options.run.job.compute != launch::Compute::none)
    refuse("--compute: a benchmark always runs with none");
  if (command.was_given("--op") && !pattern(plan.kind).reduces())
    refuse("--op: {} reduces nothing", pattern(plan.kind).name);
  check_defined(plan.op, plan.type);
  if (plan.kind == bench::Kind::pingpong && (plan.overlap || plan.communicators > 1)) {
    refuse("--overlap and --communicators are for collectives, not for pingpong");
  }
  if (plan.overlap && plan.communicators > 1) refuse("give --overlap or --communicators, not both");
  if (plan.skew_nanoseconds > 0 && (plan.overlap || plan.kind == bench::Kind::pingpong)) {
    refuse("--skew is for blocking collectives, not for pingpong or --overlap");
  }
  if (plan.shows_spread && command.was_given("-i")) refuse("give --repeat or -i, not both");
  if (ranks < 2 * plan.communicators) {
    refuse("-n: a benchmark needs 2 ranks a communicator; give at least {}", 2 * plan.communicators);
  }
}

}  // namespace weir::cli
