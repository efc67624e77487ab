#include "cli/profile/trace.hpp"

#include <fmt/core.h>

#include "cli/profile/text.hpp"

namespace weir::profile {
namespace {

constexpr unsigned trace_format = 1;
constexpr std::size_t most_quoted = 4096;

// An arrow binds to the slices in which its ends lie.
constexpr std::chrono::nanoseconds inside{1};

std::string microseconds(Picoseconds time) {
  return fmt::format("{}.{:06}", time.count() / 1'000'000, time.count() % 1'000'000);
}

// Perfetto rounds a start and a length to nanoseconds apart, and would then see neighbours overlap.
Picoseconds rounded(Picoseconds time) { return std::chrono::floor<std::chrono::nanoseconds>(time); }

}  // namespace

Trace::Trace(const std::filesystem::path& file, Rank ranks, const Labels& labels)
    : file_(file), labels_(labels), drawn_until_(ranks) {
  file_.write(fmt::format(R"({{"displayTimeUnit":"ns","otherData":{{"format":{}}},"traceEvents":[)"
                          "\n"
                          R"({{"ph":"M","pid":1,"name":"process_name","args":{{"name":"simulated time"}}}})",
                          trace_format));
  for (Rank rank = 0; rank < ranks; ++rank) {
    add_event('M', rank, R"("thread_name")", {}, fmt::format(R"("args":{{"name":"rank {}"}})", rank));
  }
}

void Trace::add_call(Rank rank, const Function& function, Picoseconds began, Picoseconds ended,
                     Picoseconds waiting, std::span<Operation* const> operations) {
  std::string arguments = fmt::format(R"("waiting_us":{})", microseconds(waiting));
  if (operations.size() == 1) arguments += "," + describe(*operations.front());
  if (operations.size() > 1) arguments += fmt::format(R"(,"requests":{})", operations.size());
  add_slice(rank, function, began, ended, arguments);

  for (const Operation* operation : operations) {
    if (const Member* sender = operation->sender()) {
      const std::string arrow = fmt::format(R"("cat":"message","id":{})", ++last_id_);
      add_event('s', sender->rank, R"("message")", operation->sent_at() + inside, arrow);
      add_event('f', rank, R"("message")", std::max(began, ended - inside), arrow + R"(,"bp":"e")");
    }
    const bool was_in_background = operation->is_collective() && &operation->function() != &function &&
                                   function.role != abi::Role::start;
    if (!was_in_background) continue;
    const std::string name =
        json_string(fmt::format("rank {}: {}", rank, labels_[operation->label()].operation));
    const std::string span = fmt::format(R"("cat":"collective","id":{})", ++last_id_);
    add_event('b', rank, name, operation->started(),
              fmt::format(R"({},"args":{{{}}})", span, describe(*operation)));
    add_event('e', rank, name, operation->left_meeting(), span);
  }
}

void Trace::add_polls(Rank rank, const Function& function, const abi::Polled& polls) {
  add_slice(rank, function, polls.began, polls.ended,
            fmt::format(R"("calls":{},"in_calls_us":{})", polls.count, microseconds(polls.time)));
}

void Trace::keep() {
  file_.write("\n]}\n");
  file_.keep();
}

// A thread's number is one more than its rank, as Perfetto keeps 0 for an idle processor.
void Trace::add_event(char phase, Rank rank, std::string_view name, Picoseconds time, std::string_view more) {
  file_.write(
      fmt::format(",\n"
                  R"({{"ph":"{}","pid":1,"tid":{},"name":{},"ts":{},{}}})",
                  phase, rank + 1, name, microseconds(rounded(time)), more));
}

// The polls of several requests in one loop overlap, and slices must not.
void Trace::add_slice(Rank rank, const Function& function, Picoseconds began, Picoseconds ended,
                      std::string_view arguments) {
  began = std::max(rounded(began), drawn_until_[rank]);
  drawn_until_[rank] = std::max(began, rounded(ended));
  add_event('X', rank, quoted(function.name), began,
            fmt::format(R"("dur":{},"args":{{{}}})", microseconds(drawn_until_[rank] - began), arguments));
}

std::string Trace::describe(const Operation& operation) {
  std::string text = fmt::format(R"("bytes":{})", operation.bytes());
  const auto add = [&](const char* key, const std::string& value) {
    if (!value.empty()) text += fmt::format(R"(,"{}":{})", key, quoted(value));
  };
  if (const Member* member = operation.member()) {
    text += fmt::format(R"(,"communicator":{})", member->communicator->id);
    add("communicator_name", member->communicator->name);
  }
  const Label& label = labels_[operation.label()];
  add("path", label.path);
  add("algorithm", label.algorithm);
  add("reason", label.reason);
  return text;
}

const std::string& Trace::quoted(const std::string& text) {
  if (quoted_.size() == most_quoted) quoted_.clear();
  std::string& known = quoted_[text];
  if (known.empty()) known = json_string(text);
  return known;
}

}  // namespace weir::profile
