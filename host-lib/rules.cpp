#include "host-lib/rules.hpp"

#include <algorithm>

#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::host {
namespace {

constexpr std::size_t most_rules = 256;
constexpr int most_radix = 4096;
constexpr Size longest_slot = 64 << 10;

// Without the empty ones.
Words split(std::string_view text, std::string_view separators) {
  Words parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (const auto part = trimmed(text.substr(start, end - start)); !part.empty()) parts.push_back(part);
    start = end + 1;
  }
  return parts;
}

Size size_of(std::string_view text) {
  return static_cast<Size>(std::min<std::uint64_t>(parse_size(text), std::numeric_limits<Size>::max()));
}

void read_range(Rule& rule, std::string_view text) {
  if (rule.collective && has_private_lengths(*rule.collective)) {
    refuse("{} takes no range of sizes, because its ranks do not know each other's",
           name_of(*rule.collective));
  }
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) refuse("'{}' is not a range of sizes, as in 4K:1M, :64 or 1M:", text);
  if (colon > 0) rule.least = size_of(text.substr(0, colon));
  if (colon + 1 < text.size()) rule.most = size_of(text.substr(colon + 1));
  if (rule.least > rule.most) refuse("the range {} is empty", text);
}

void read_choice(Rule& rule, std::string_view word) {
  std::vector<Algorithm> algorithms;
  if (rule.collective) algorithms = algorithms_for(*rule.collective);
  if (!rule.collective || has_tree(*rule.collective)) algorithms.push_back(Algorithm::offload);
  algorithms.push_back(Algorithm::mpich);
  Words choices{"auto", "host"};
  for (const Algorithm algorithm : algorithms)
    choices.push_back(algorithm_names.at(static_cast<std::size_t>(algorithm)));

  const std::size_t index = choose(word, choices);
  rule.path = static_cast<Rule::Path>(std::min<std::size_t>(index, 2));
  if (rule.path == Rule::Path::named) rule.algorithm = algorithms[index - 2];
}

void read_parameter(Rule& rule, std::string_view word) {
  const std::size_t equals = word.find('=');
  if (equals == std::string_view::npos) refuse("'{}' is not NAME=VALUE, as in radix=4", word);
  const std::string_view value = word.substr(equals + 1);
  const Words names{"radix", "sharing", "segment", "piece"};
  const std::string_view name = names[choose(word.substr(0, equals), names)];
  reading(name, [&] {
    if (name == "sharing") {
      rule.sharing = static_cast<Sharing>(choose(value, Words(sharing_names.begin(), sharing_names.end())));
    } else if (name != "radix") {
      (name == "segment" ? rule.segment : rule.piece) = size_of(value);
    } else if (rule.algorithm && !has_radix(*rule.algorithm, rule.collective.value_or(Collective::barrier))) {
      refuse("this algorithm has none");
    } else {
      rule.radix =
          static_cast<int>(parse_count(value, rule.algorithm == Algorithm::two_phase ? 1 : 2, most_radix));
    }
  });
  const bool has_slots = rule.collective && family_of(*rule.collective) == Collective::alltoallv;
  if (has_slots && rule.segment > longest_slot)
    refuse("segment: a slot has at most {}", readable_size(longest_slot));
}

Rule parse_rule(std::string_view text) {
  const Words words = split(text, " \t");
  Rule rule{.text = std::string(text)};
  auto word = words.begin();
  if (lower_case(*word) != "all") rule.collective = parse_collective(*word);
  ++word;
  if (word != words.end() && word->find_first_of(":0123456789") == 0) read_range(rule, *word++);
  if (word == words.end()) refuse("write COLLECTIVE [MIN:MAX] CHOICE [NAME=VALUE]...");
  read_choice(rule, *word++);
  for (; word != words.end(); ++word) read_parameter(rule, *word);
  return rule;
}

}  // namespace

bool Rule::covers(const Problem& problem) const {
  if (collective && collective != problem.collective && collective != family_of(problem.collective))
    return false;
  if (has_private_lengths(problem.collective)) return least == 0 && most == Rule{}.most;
  return problem.bytes >= least && problem.bytes <= most;
}

Rules parse_rules(std::string_view text) {
  const Words parts = split(text, ";\r\n");
  if (parts.size() > most_rules) refuse("there may be at most {} rules", most_rules);
  Rules rules;
  for (const std::string_view part : parts) {
    rules.push_back(reading(fmt::format("the rule '{:.80}'", part), [&] { return parse_rule(part); }));
  }
  return rules;
}

Collective parse_collective(std::string_view text) {
  Words names;
  for (int index = 0; index < static_cast<int>(Collective::neighbor_allgather); ++index) {
    names.emplace_back(name_of(static_cast<Collective>(index)));
  }
  return static_cast<Collective>(choose(text, names));
}

}  // namespace weir::host
