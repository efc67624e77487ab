#include "cli/launch/stuck_report.hpp"

#include <fmt/core.h>

#include <map>
#include <thread>

#include "cli/launch/missing_ranks.hpp"

namespace weir::launch {
namespace {

using Clock = std::chrono::steady_clock;
using State = sim::Keeper::State;

// A rank that sleeps answers as soon as it gets a core. One that runs answers at its next wait, if ever.
constexpr auto patience = 2s, patience_with_running = 1s;
constexpr std::size_t most_lines = 16;

struct Group {
  std::string text;
  std::vector<Rank> ranks;
};

// An answer comes in pages, and one that is not full is the last. True if this was.
bool take_page(const abi::Slot& slot, std::string& answer) {
  const std::string_view page = slot.description.view();
  answer += page;
  return page.size() + 1 < slot.description.characters.size();
}

std::vector<std::optional<std::string>> ask_ranks(const sim::Channel& channel, const sim::Keeper& keeper,
                                                  JournalReader* journal) {
  std::vector<std::optional<std::string>> answers(channel.ranks());
  std::map<Rank, std::string> unfinished;
  sim::Wakeups wakeups(channel.header());
  const auto ask = [&](Rank rank) {
    channel.slot(rank).inquiry = abi::Inquiry::asked;
    wakeups.add(rank);
  };
  for (Rank rank = 0; rank < channel.ranks(); ++rank) {
    if (keeper.state(rank) == State::ended || keeper.state(rank) == State::in_barrier) continue;
    if (channel.slot(rank).pid == 0) continue;
    unfinished[rank];
    ask(rank);
  }
  for (const Clock::time_point began = Clock::now(); !unfinished.empty(); std::this_thread::sleep_for(1ms)) {
    wakeups.send();
    if (journal != nullptr) journal->read({});  // a rank that spins may need room to reach its next wait
    const Clock::duration waited = Clock::now() - began;
    for (auto next = unfinished.begin(); next != unfinished.end();) {
      auto& [rank, answer] = *next;
      if (channel.slot(rank).inquiry == abi::Inquiry::answered) {
        if (take_page(channel.slot(rank), answer)) answers[rank] = answer;
        if (!answers[rank]) ask(rank);
      }
      const bool is_late = waited > (keeper.state(rank) == State::running ? patience_with_running : patience);
      next = answers[rank] || is_late ? unfinished.erase(next) : std::next(next);
    }
  }
  for (std::optional<std::string>& answer : answers) {
    if (!answer) continue;
    std::ranges::replace_if(
        *answer, [](unsigned char character) { return character < ' ' && character != '\n'; }, ' ');
  }
  return answers;
}

std::string without_an_answer(State state) {
  if (state == State::ended) return "exited";
  if (state == State::in_barrier) return "the PMI barrier of all ranks, as in MPI_Init or MPI_Finalize";
  return state == State::running ? "computing, or blocked outside Weir" : "no answer";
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
  for (const Group& group : groups) lines += fmt::format("\n  {}: {}", name_ranks(group.ranks), group.text);
  return lines;
}

}  // namespace

std::string who_waits(const sim::Channel& channel, const sim::Keeper& keeper, JournalReader* journal) {
  const std::vector<std::optional<std::string>> answers = ask_ranks(channel, keeper, journal);
  std::vector<std::string> texts;
  for (Rank rank = 0; rank < channel.ranks(); ++rank) {
    const std::string answer = answers[rank].value_or(without_an_answer(keeper.state(rank)));
    texts.push_back(answer.substr(0, answer.find('\n')));
  }
  return group_by_text(texts) + list_missing(answers);
}

}  // namespace weir::launch
