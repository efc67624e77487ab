#include "cli/launch/stuck_report.hpp"

#include <fmt/core.h>

#include <map>
#include <thread>

namespace weir::launch {
namespace {

constexpr auto patience = 2s;
constexpr std::size_t most_lines = 16;
constexpr std::size_t most_ranges = 8;

struct Group {
  std::string text;
  std::vector<Rank> ranks;
};

std::string as_ranges(const std::vector<Rank>& ranks) {
  std::string text = ranks.size() == 1 ? "rank " : "ranks ";
  for (std::size_t first = 0, ranges = 0; first < ranks.size(); ++ranges) {
    if (ranges == most_ranges) return text + fmt::format(" and {} more", ranks.size() - first);
    std::size_t last = first;
    while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) ++last;
    text += fmt::format("{}{}", first > 0 ? ", " : "", ranks[first]);
    if (last > first) text += fmt::format("-{}", ranks[last]);
    first = last + 1;
  }
  return text;
}

std::string await_answer(const abi::Slot& slot, std::chrono::steady_clock::time_point deadline,
                         JournalReader* journal) {
  while (slot.inquiry != abi::Inquiry::answered) {
    if (std::chrono::steady_clock::now() > deadline) return "no answer";
    if (journal != nullptr) journal->read({});  // a rank that spins may need room to reach its next wait
    std::this_thread::sleep_for(1ms);
  }
  std::string text(slot.description.view());
  std::ranges::replace_if(
      text, [](unsigned char character) { return character < ' '; }, ' ');
  return text;
}

}  // namespace

std::vector<std::string> ask_ranks(const sim::Channel& channel, const sim::Keeper& keeper,
                                   JournalReader* journal) {
  std::vector<std::string> texts(channel.ranks());
  sim::Wakeups wakeups(channel.header());
  for (Rank rank = 0; rank < channel.ranks(); ++rank) {
    if (keeper.state(rank) == sim::Keeper::State::ended) {
      texts[rank] = "exited";
    } else if (keeper.state(rank) == sim::Keeper::State::in_barrier) {
      texts[rank] = "the PMI barrier of all ranks, as in MPI_Init or MPI_Finalize";
    } else {
      channel.slot(rank).inquiry = abi::Inquiry::asked;
      wakeups.add(rank);
    }
  }
  wakeups.send();
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (Rank rank = 0; rank < channel.ranks(); ++rank) {
    if (texts[rank].empty()) texts[rank] = await_answer(channel.slot(rank), deadline, journal);
  }
  return texts;
}

std::string group_by_text(const std::vector<std::string>& texts) {
  std::map<std::string, std::vector<Rank>> ranks_by_text;
  for (Rank rank = 0; rank < texts.size(); ++rank) ranks_by_text[texts[rank]].push_back(rank);
  std::vector<Group> groups;
  groups.reserve(ranks_by_text.size());
  for (const auto& [text, ranks] : ranks_by_text) groups.push_back({text, ranks});

  // The odd one out is often the cause, so the kinds of wait that are rarest are the last to be cut.
  const auto kind_of = [](const Group& group) {
    return group.text.substr(0, group.text.find_first_of(" (:"));
  };
  std::map<std::string, std::size_t> groups_of_kind;
  for (const Group& group : groups) ++groups_of_kind[kind_of(group)];
  std::ranges::sort(groups, {}, [&](const Group& group) {
    return std::pair(groups_of_kind[kind_of(group)], group.ranks[0]);
  });

  std::vector<Rank> others;
  for (; groups.size() > most_lines; groups.pop_back()) {
    others.insert(others.end(), groups.back().ranks.begin(), groups.back().ranks.end());
  }
  std::ranges::sort(others);
  std::ranges::sort(groups, {}, [](const Group& group) { return group.ranks[0]; });
  if (!others.empty()) groups.push_back({"other waits", others});

  std::string lines;
  for (const Group& group : groups) lines += fmt::format("\n  {}: {}", as_ranges(group.ranks), group.text);
  return lines;
}

}  // namespace weir::launch
