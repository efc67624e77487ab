#include "rtl-sim/traffic/matcher.hpp"

namespace weir::traffic {
namespace {

constexpr unsigned any_source = 1, any_tag = 2, choices = 4;

std::uint64_t key_of(std::int64_t source, std::int64_t tag) { return (source + 1) << 33 | (tag + 1); }

}  // namespace

Matcher::Matcher(const Schedule& schedule)
    : schedule_(schedule), inboxes_(schedule.ranks), is_taken_(schedule.operations.size()) {
  for (const Schedule::Operation& operation : schedule.operations) {
    if (operation.kind != Schedule::Kind::recv) continue;
    const unsigned choice =
        (operation.peer == Schedule::any ? any_source : 0) | (operation.tag == Schedule::any ? any_tag : 0);
    inboxes_[operation.rank].wildcards |= 1 << choice;
  }
}

template <class Visit>
void Matcher::for_each_key(const Schedule::Operation& send, Visit visit) const {
  for (unsigned choice = 0; choice < choices; ++choice) {
    if ((inboxes_[send.peer].wildcards >> choice & 1) == 0) continue;
    visit(key_of((choice & any_source) != 0 ? Schedule::any : std::int64_t{send.rank},
                 (choice & any_tag) != 0 ? Schedule::any : send.tag));
  }
}

Matcher::Index Matcher::take_oldest(Queues& queues, Queues::iterator queue) {
  const Index oldest = queue->second.front().operation;
  queue->second.pop();
  if (queue->second.empty()) queues.erase(queue);
  return oldest;
}

std::optional<Matcher::Index> Matcher::post(Index recv) {
  const Schedule::Operation& operation = schedule_.operations[recv];
  Inbox& inbox = inboxes_[operation.rank];
  const std::uint64_t key = key_of(operation.peer, operation.tag);
  for (auto queue = inbox.messages.find(key); queue != inbox.messages.end();
       queue = inbox.messages.find(key)) {
    const Index send = take_oldest(inbox.messages, queue);
    if (is_taken_[send]) continue;
    is_taken_[send] = true;
    return send;
  }
  inbox.receives[key].push(recv, inbox.next_order++);
  return std::nullopt;
}

std::optional<Matcher::Index> Matcher::arrive(Index send) {
  const Schedule::Operation& operation = schedule_.operations[send];
  Inbox& inbox = inboxes_[operation.peer];
  const auto none = inbox.receives.end();
  auto oldest = none;
  for_each_key(operation, [&](std::uint64_t key) {
    const auto queue = inbox.receives.find(key);
    if (queue != none && (oldest == none || queue->second.front().order < oldest->second.front().order))
      oldest = queue;
  });
  if (oldest != none) return take_oldest(inbox.receives, oldest);
  for_each_key(operation, [&](std::uint64_t key) { inbox.messages[key].push(send, 0U); });
  return std::nullopt;
}

}  // namespace weir::traffic
