#include "cli/traffic_options.hpp"

#include <algorithm>

#include "cli/bench_options.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/resolve.hpp"
#include "rtl-sim/traffic/arrivals.hpp"
#include "rtl-sim/traffic/files.hpp"

namespace weir::cli {
namespace {

constexpr std::uint64_t default_bytes = 4 << 10, most_open_loop_bytes = 64 << 20;

Words pattern_names() {
  Words names(traffic::pairing_names.begin(), traffic::pairing_names.end());
  names.insert(names.end(), traffic::arrival_names.begin(), traffic::arrival_names.end());
  names.insert(names.end(), hw::collective_names.begin(), hw::collective_names.end());
  return names;
}

// "50us" or "10000cycles".
Span parse_span(const std::string& text) {
  constexpr std::string_view unit = "cycles";
  const std::string lower = lower_case(trimmed(text));
  if (!lower.ends_with(unit)) return {parse_time(text, {}, traffic::longest_time), 0};
  return {
      {},
      static_cast<std::int64_t>(parse_count(lower.substr(0, lower.size() - unit.size()), 0, 1'000'000'000))};
}

template <class Value>
void refuse_if_given(const std::optional<Value>& value, std::string_view option, std::string_view reason) {
  if (value) refuse("{}: {}", option, reason);
}

void refuse_collective_options(const PatternOptions& given, bool has_members) {
  const std::string reason = fmt::format("{} is not a collective", pattern_names()[*given.name]);
  refuse_if_given(given.op, "--op", reason);
  refuse_if_given(given.type, "--type", reason);
  refuse_if_given(given.groups, "--groups", reason);
  if (!has_members) refuse_if_given(given.members, "--members", reason);
}

traffic::Arrivals arrivals(const PatternOptions& given, bool in_bursts, Rank ranks) {
  refuse_collective_options(given, in_bursts);
  refuse_if_given(given.count, "--count", "flows arrive for --duration");
  if (!given.load) refuse("--load: {} needs one, such as 0.6", pattern_names()[*given.name]);
  if (given.sizes) refuse_if_given(given.bytes, "--size", "give it or --sizes, not both");
  const Rank senders = in_bursts ? given.members.value_or(std::min(ranks - 1, 60U)) : 1;
  if (senders >= ranks)
    refuse("--members: {} senders and their receiver are more than -n {}", senders, ranks);
  if (given.bytes || (in_bursts && !given.sizes))
    return {traffic::Sizes(given.bytes.value_or(500'000)), *given.load, senders};
  return {reading("--sizes", [&] { return traffic::Sizes::named(given.sizes.value_or("hadoop")); }),
          *given.load, senders};
}

traffic::MessagePattern message_pattern(const PatternOptions& given, traffic::Pairing pairing) {
  refuse_collective_options(given, false);
  if (given.load)
    refuse_if_given(given.count, "--count", "an open loop (--load) runs for --duration; give one of the two");
  if (given.load && given.bytes > most_open_loop_bytes) {
    refuse("--size: a message of an open loop has at most {}", readable_size(most_open_loop_bytes));
  }
  return {pairing, given.bytes.value_or(default_bytes), given.load, given.count.value_or(1)};
}

void check_arithmetic(const traffic::CollectivePattern& pattern, const hw::Configuration& shape) {
  check_defined(pattern.op, pattern.type);
  if (!hw::computes(shape, pattern.op, pattern.type)) {
    refuse("switch.configuration={} has no {} of {}; --platform full has every operator and type", shape.name,
           name(pattern.op), name(pattern.type));
  }
}

traffic::CollectivePattern collective_pattern(const PatternOptions& given, hw::Collective kind, Rank ranks,
                                              const hw::Configuration& shape) {
  using enum hw::Collective;
  const unsigned groups = given.groups.value_or(1);
  const traffic::CollectivePattern pattern{kind,
                                           given.bytes.value_or(default_bytes),
                                           given.count.value_or(1),
                                           given.op.value_or(hw::Operator::sum),
                                           given.type.value_or(hw::ElementType::float64),
                                           groups,
                                           given.members.value_or(std::max(ranks / groups, 2U))};
  refuse_if_given(given.load, "--load",
                  "a collective has none; for traffic beside it, add --pattern uniform --load LOAD");
  if (kind == barrier) {
    refuse_if_given(given.bytes, "--size", "barrier has no data");
    refuse_if_given(given.type, "--type", "barrier has no data");
  }
  if (kind == reduce || kind == allreduce || kind == reduce_scatter) {
    check_arithmetic(pattern, shape);
  } else {
    refuse_if_given(given.op, "--op", fmt::format("{} reduces nothing", name(kind)));
  }
  if (pattern.members > ranks) refuse("--members: {} are more than -n {}", pattern.members, ranks);
  if (std::size_t{groups} * pattern.members > traffic::max_seats) {
    refuse("--groups: the groups of a pattern have at most {} members in all", traffic::max_seats);
  }
  return pattern;
}

Picoseconds time_of(const Span& span, const Platform& platform) {
  return span.time + span.cycles * platform.switches.cycle;
}

traffic::Part part_of(const PatternOptions& given, const MachineOptions& machine, Rank ranks,
                      const Platform& platform) {
  if (ranks < 2) refuse("-n: a pattern needs at least 2 ranks; give -n 64, say");
  constexpr std::size_t pairings = traffic::pairing_names.size(),
                        messages = pairings + traffic::arrival_names.size();
  const std::size_t name = *given.name;
  if (name >= pairings && name < messages) return arrivals(given, name != pairings, ranks);
  refuse_if_given(given.sizes, "--sizes", "only poisson and bursts draw their sizes; give --size");
  if (name < pairings) return message_pattern(given, static_cast<traffic::Pairing>(name));
  if (machine.ranks_per_host > 1)
    refuse("--ppn: a collective pattern runs in the switches, which take one member a host");
  return collective_pattern(given, static_cast<hw::Collective>(name - messages), ranks, platform.shape());
}

void set_times(traffic::Workload& workload, const TrafficOptions& options, const Platform& platform) {
  const bool has_arrivals = std::ranges::any_of(workload.parts, [](const traffic::Part& part) {
    return std::holds_alternative<traffic::Arrivals>(part);
  });
  workload.warm_up = time_of(options.warm_up.value_or(Span{has_arrivals ? 2000us : 10us}), platform);
  workload.duration = time_of(options.duration.value_or(Span{has_arrivals ? 4000us : 50us}), platform);
  if (workload.duration == 0s) refuse("--duration: give more than 0");
  for (const traffic::Part& part : workload.parts) {
    const auto* drawn = std::get_if<traffic::Arrivals>(&part);
    const double link_rate = platform::link_rate(platform) / options.run.machine.ranks_per_host;
    if (drawn != nullptr &&
        traffic::expected_flows(*drawn, workload.ranks, link_rate, workload.warm_up + workload.duration) >
            traffic::max_arrivals) {
      refuse("over {:.0f} million flows would arrive; lower --duration, --load or -n, or give larger sizes",
             traffic::max_arrivals / 1e6);
    }
  }
}

// They are read in the order given, for each belongs to the --pattern before it.
void add_pattern_options(Command& command, std::vector<PatternOptions>& patterns) {
  const auto add = [&](const char* name, const char* value, const std::string& help,
                       const Command::Read& read) {
    command.option(name, value, help, read, Command::Repeats::in_order);
  };
  add("--pattern", "NAME", listed(pattern_names()) + "; may be repeated", [&](const auto& text) {
    if (patterns.back().name) patterns.emplace_back();
    patterns.back().name = choose(text, pattern_names());
  });
  add("--size", "BYTES", "Of a message, a flow or a collective's vector (default 4KiB)",
      [&](const auto& text) {
        patterns.back().bytes = parse_size(text);
        if (patterns.back().bytes > abi::max_length) refuse("'{}' is too long; give less than 1 TiB", text);
      });
  add("--sizes", "NAME|FILE", "Of arriving flows: hadoop (default), websearch, or a cumulative distribution",
      [&](const auto& text) { patterns.back().sizes = text; });
  add("--count", "N", "Flows from each sender, or calls in each group (default 1)",
      [&](const auto& text) { patterns.back().count = parse_count(text, 1, 1'000'000'000); });
  add("--load", "SHARE", "Runs an open loop, or lets flows arrive, at this share of the links, such as 0.5",
      [&](const auto& text) { patterns.back().load = parse_number(text, 0.0001, 1); });
  add("--type", "TYPE", type_help, [&](const auto& text) { patterns.back().type = parse_type(text); });
  add("--op", "OPERATOR", operator_help,
      [&](const auto& text) { patterns.back().op = parse_operator(text); });
  add("--groups", "N", "Groups of random ranks that run the collective at once (default 1, of all ranks)",
      [&](const auto& text) { patterns.back().groups = parse_count(text, 1, max_hosts); });
  add("--members", "N", "Ranks of a group (default: -n over --groups), or senders of a burst (60)",
      [&](const auto& text) { patterns.back().members = parse_count(text, 2, max_hosts); });
}

}  // namespace

void add_traffic_options(Command& command, TrafficOptions& traffic) {
  command.option(
      "FILE", "", "Flows (source, destination, bytes, start) or a GOAL schedule",
      [&](const auto& text) { traffic.file = text; }, Command::Repeats::refused);
  add_pattern_options(command, traffic.patterns);
  command.option("--duration", "TIME",
                 "For which open loops are measured, as in 50us (default; 4ms with arrivals) or 10000cycles",
                 [&](const auto& text) { traffic.duration = parse_span(text); });
  command.option("--warmup", "TIME", "For which they run before that (default 10us; 2ms with arrivals)",
                 [&](const auto& text) { traffic.warm_up = parse_span(text); });
  command.flag("--json", "Prints JSON in place of the table", traffic.json);
  add_simulation_options(command, traffic.run, max_hosts);
}

traffic::Workload make_workload(const TrafficOptions& options, const Platform& platform) {
  const PatternOptions& first = options.patterns.front();
  if (!options.file && !first.name)
    refuse("no workload; give a FILE, or for example: weir traffic --pattern uniform -n 64 --load 0.5");
  if (!first.name && first != PatternOptions{}) {
    refuse("--size, --count, --load, --op, --type, --groups and --members are for --pattern, not for a file");
  }
  if (options.patterns.size() > traffic::max_patterns)
    refuse("--pattern: a run has at most {}", traffic::max_patterns);
  const bool has_open_loop =
      std::ranges::any_of(options.patterns, [](const PatternOptions& each) { return each.load.has_value(); });
  if (!has_open_loop) {
    refuse_if_given(options.duration, "--duration", "only an open loop (--load) has one");
    refuse_if_given(options.warm_up, "--warmup", "only an open loop (--load) has one");
  }

  const MachineOptions& machine = options.run.machine;
  traffic::Workload workload =
      options.file ? traffic::read_workload(*options.file, machine.ranks) : traffic::Workload{machine.ranks};
  if (first.name && options.file && std::holds_alternative<traffic::Schedule>(workload.parts.front()))
    refuse("--pattern: a schedule runs alone; only a file of flows mixes with patterns");
  for (const PatternOptions& given : options.patterns) {
    if (given.name) workload.parts.push_back(part_of(given, machine, workload.ranks, platform));
  }
  workload.seed = machine.seed;
  if (has_open_loop) set_times(workload, options, platform);
  return workload;
}

}  // namespace weir::cli
