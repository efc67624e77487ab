#include "cli/launch/missing_ranks.hpp"
#include "rtl-sim/platform/ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace weir::launch {
namespace {

constexpr std::size_t most_collectives = 8;
constexpr std::size_t most_ranges = 8;

using Counts = std::map<std::uint64_t, std::uint64_t>;  // by context

std::vector<Rank> read_members(const std::string& text, Rank ranks) {
  std::vector<bool> is_member(ranks);
  std::istringstream ranges(text + ',');
  char mark = 0;
  for (Rank first = 0, last = 0; ranges >> first >> mark >> last >> mark;) {
    for (Rank rank = first; rank <= last && rank < ranks; ++rank) is_member[rank] = true;
  }
  std::vector<Rank> members;
  for (Rank rank = 0; rank < ranks; ++rank) {
    if (is_member[rank]) members.push_back(rank);
  }
  return members;
}

// Empty if all have come. `begun` has no counts for a rank that did not answer.
std::string describe(const std::string& collective, const std::vector<Rank>& inside,
                     const std::vector<std::optional<Counts>>& begun) {
  std::istringstream fields(collective);
  std::uint64_t context = 0, number = 0;
  bool can_leave_early = false;
  std::string members, label;
  std::getline(fields >> context >> number >> can_leave_early >> members >> std::ws, label);

  std::vector<Rank> missing, unknown;
  for (const Rank rank : read_members(members, begun.size())) {
    if (std::ranges::binary_search(inside, rank)) continue;
    const std::optional<Counts>& counts = begun[rank];
    if (counts && number != 0 && counts->contains(context)) {
      if (counts->at(context) < number) missing.push_back(rank);
    } else {
      // It may be through, and have freed the communicator.
      (counts && !can_leave_early ? missing : unknown).push_back(rank);
    }
  }
  std::string text = missing.empty() ? "" : "missing " + name_ranks(missing);
  if (!unknown.empty()) text += (text.empty() ? "" : "; ") + ("perhaps missing " + name_ranks(unknown));
  return text.empty() ? text : fmt::format("\n  {}: {}", label, text);
}

}  // namespace

std::string name_ranks(const std::vector<Rank>& ranks) {
  std::string text = ranks.size() == 1 ? "rank " : "ranks ";
  std::size_t named = 0, ranges = 0;
  for (const Range& range : ranges_in(ranks)) {
    if (ranges++ == most_ranges) return text + fmt::format(" and {} more", ranks.size() - named);
    text += (named > 0 ? ", " : "") + range.text();
    named += range.last - range.first + 1;
  }
  return text;
}

std::string list_missing(const std::vector<std::optional<std::string>>& answers) {
  std::vector<std::optional<Counts>> begun(answers.size());
  std::map<std::string, std::vector<Rank>> inside;
  std::vector<std::string> collectives;  // as they first appear
  for (Rank rank = 0; rank < answers.size(); ++rank) {
    if (!answers[rank]) continue;
    Counts& counts = begun[rank].emplace();
    std::istringstream lines(*answers[rank]);
    std::string rest;
    std::getline(lines, rest);
    for (std::string kind; std::getline(lines >> kind, rest);) {
      if (std::uint64_t context = 0, count = 0;
          kind == "begun" && std::istringstream(rest) >> context >> count)
        counts[context] = count;
      if (kind != "in") continue;
      if (inside[rest].empty()) collectives.push_back(rest);
      inside[rest].push_back(rank);
    }
  }

  std::string lines;
  std::size_t listed = 0;
  for (const std::string& collective : collectives) {
    const std::string line = describe(collective, inside[collective], begun);
    if (!line.empty() && listed++ < most_collectives) lines += line;
  }
  if (listed > most_collectives) lines += fmt::format("\n  and {} more", listed - most_collectives);
  return lines.empty() ? lines : "\nCollectives that lack members:" + lines;
}

}  // namespace weir::launch
