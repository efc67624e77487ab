// GOAL, the schedule language of LogGOPSim. A statement has a line to itself.
//
//   num_ranks 2
//   rank 0 {
//     l1: calc 100 cpu 1
//     l2: send 8b to 1 tag 0
//     l2 requires l1
//   }
#include <charconv>
#include <unordered_map>

#include "driver/abi/descriptors.hpp"
#include "rtl-sim/platform/platform.hpp"
#include "rtl-sim/platform/words.hpp"
#include "rtl-sim/topology/text_file.hpp"
#include "rtl-sim/traffic/files.hpp"
#include "rtl-sim/traffic/goal_tokens.hpp"

namespace weir::traffic {
namespace {

using sim::quote;
using Kind = Schedule::Kind;

constexpr std::int64_t last_tag = UINT32_MAX, last_unit = UINT8_MAX;

class GoalReader {
 public:
  GoalReader(const std::string& path, std::string_view text) : tokens_(text), schedule_{path} {}

  Schedule read(Rank most_ranks) {
    begin_statement();
    expect("num_ranks");
    schedule_.ranks = number("the number of ranks", 1, max_hosts);
    if (schedule_.ranks > most_ranks)
      fail("the schedule has {} ranks, more than -n {}", schedule_.ranks, most_ranks);
    block_lines_.resize(schedule_.ranks);
    while (begin_statement()) read_block();
    if (schedule_.operations.empty()) refuse("{}: has no operations", schedule_.path);
    return std::move(schedule_);
  }

 private:
  struct Requirement {
    std::string_view waiter, awaited;
    std::uint32_t line;
    bool on_start;
  };

  // Labels belong to one block, and may be used before they are defined.
  struct Block {
    Rank rank;
    std::unordered_map<std::string_view, Schedule::Index> labels;
    std::vector<Requirement> requirements;
  };

  void read_block() {
    expect("rank");
    Block block{static_cast<Rank>(number("a rank", 0, schedule_.ranks - 1))};
    if (const std::uint32_t earlier = std::exchange(block_lines_[block.rank], line_)) {
      fail("rank {} already has a block, at line {}", block.rank, earlier);
    }
    begin_statement();
    expect("{");
    while (begin_statement() && !tokens_.peek().is("}")) read_statement(block);
    if (!accept("}")) {
      line_ = block_lines_[block.rank];
      fail("the block of rank {} has no closing '}}'", block.rank);
    }
    for (const Requirement& requirement : block.requirements) link(block, requirement);
  }

  void read_statement(Block& block) {
    const Token first = word("a label, send, recv, calc or '}'");
    if (accept(":")) {
      const auto [known, is_new] = block.labels.emplace(first.text, schedule_.operations.size());
      if (!is_new)
        fail("the label {} is taken by line {}", quote(first.text), schedule_.operations[known->second].line);
      read_operation(block.rank, word("send, recv or calc"));
      schedule_.operations.back().label = schedule_.labels.size();
      schedule_.labels.append(first.text).push_back('\0');
    } else if (const bool on_start = accept("irequires"); on_start || accept("requires")) {
      block.requirements.push_back({first.text, word("a label").text, line_, on_start});
    } else if (first.is("rank")) {
      fail("a block begins before that of rank {} has its closing '}}'", block.rank);
    } else if (kind_of(first)) {
      read_operation(block.rank, first);
    } else {
      fail_expecting(fmt::format("':', 'requires' or 'irequires' after {}", quote(first.text)));
    }
    if (line_goes_on() && !tokens_.peek().is("}")) fail_expecting("the end of the line");
  }

  static std::optional<Kind> kind_of(const Token& verb) {
    if (verb.is("send")) return Kind::send;
    if (verb.is("recv")) return Kind::recv;
    return verb.is("calc") ? std::optional(Kind::calc) : std::nullopt;
  }

  void read_operation(Rank rank, const Token& verb) {
    const std::optional<Kind> kind = kind_of(verb);
    if (!kind) fail("expected send, recv or calc, not {}", quote(verb.text));
    Schedule::Operation operation{.rank = rank, .line = line_, .kind = *kind};
    const int least = kind == Kind::recv ? Schedule::any : 0;
    if (kind == Kind::calc) {
      operation.amount = number("nanoseconds", 0, longest_time / 1ns);
    } else {
      operation.amount = number("a size in bytes", 0, abi::max_length);
      expect("b");
      expect(kind == Kind::send ? "to" : "from");
      operation.peer = number("a rank", least, schedule_.ranks - 1);
      if (accept("tag")) operation.tag = number("a tag", least, last_tag);
    }
    if (accept("cpu")) operation.cpu = number("a cpu", 0, last_unit);
    if (accept("nic") && number("a nic", 0, last_unit) != 0) schedule_.names_other_nics = true;
    schedule_.operations.push_back(operation);
  }

  void link(const Block& block, const Requirement& requirement) {
    line_ = requirement.line;
    const auto find = [&](std::string_view label) {
      const auto found = block.labels.find(label);
      if (found == block.labels.end()) fail("rank {} has no label {}", block.rank, quote(label));
      return found->second;
    };
    const Schedule::Index waiter = find(requirement.waiter);
    Schedule::Index& first = schedule_.operations[find(requirement.awaited)].first_dependency;
    schedule_.dependencies.push_back({waiter, first, requirement.on_start});
    first = schedule_.dependencies.size() - 1;
  }

  // False at the end of the file.
  bool begin_statement() {
    line_ = tokens_.peek().line;
    return line_goes_on();
  }

  [[nodiscard]] bool line_goes_on() const {
    const Token& next = tokens_.peek();
    if (next.line == line_ && next.kind == Token::Kind::open_comment)
      fail("this comment has no closing '*/'");
    return next.line == line_ && next.kind != Token::Kind::end;
  }

  bool accept(std::string_view keyword) {
    if (!line_goes_on() || !tokens_.peek().is(keyword)) return false;
    tokens_.take();
    return true;
  }

  void expect(std::string_view keyword) {
    if (!accept(keyword)) fail_expecting(quote(keyword));
  }

  Token word(std::string_view meaning) {
    if (!line_goes_on() || tokens_.peek().kind != Token::Kind::word) fail_expecting(meaning);
    return tokens_.take();
  }

  std::int64_t number(std::string_view meaning, std::int64_t least, std::int64_t most) {
    const std::string_view text = tokens_.peek().text;
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (!line_goes_on() || error != std::errc{} || end != text.end() || value < least || value > most) {
      fail_expecting(fmt::format("{} (a whole number, {} to {})", meaning, least, most));
    }
    tokens_.take();
    return value;
  }

  [[noreturn]] void fail_expecting(std::string_view what) const {
    fail("expected {}, not {}", what, line_goes_on() ? quote(tokens_.peek().text) : "the end of the line");
  }

  template <class... Arguments>
  [[noreturn]] void fail(fmt::format_string<Arguments...> cause, Arguments&&... arguments) const {
    sim::Line{schedule_.path, line_}.fail(fmt::format(cause, std::forward<Arguments>(arguments)...));
  }

  Tokens tokens_;
  Schedule schedule_;
  std::uint32_t line_ = 1;                  // of the present statement
  std::vector<std::uint32_t> block_lines_;  // by rank; 0 until it has one
};

}  // namespace

bool is_goal(std::string_view text) {
  const Token first = Tokens(text).peek();
  return first.is("num_ranks") || first.is("rank") || first.kind == Token::Kind::open_comment;
}

Schedule parse_goal(const std::string& path, std::string_view text, Rank most_ranks) {
  return GoalReader(path, text).read(most_ranks);
}

std::string Schedule::describe(Index index) const {
  const Operation& operation = operations[index];
  const std::string_view label = &labels[operation.label];
  const std::string place = fmt::format("{}:{}: rank {}, {}{}", path, operation.line, operation.rank, label,
                                        label.empty() ? "" : ": ");
  if (operation.kind == Kind::calc) return fmt::format("{}calc {}", place, operation.amount);
  const bool sends = operation.kind == Kind::send;
  return fmt::format("{}{} {}b {} {} tag {}", place, sends ? "send" : "recv", operation.amount,
                     sends ? "to" : "from", operation.peer, operation.tag);
}

}  // namespace weir::traffic
