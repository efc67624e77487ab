#include "cli/launch/journal.hpp"

#include <queue>

namespace weir::launch {
namespace {

constexpr std::chrono::milliseconds read_interval{20};

// Past this many, the oldest go on although a rank that lags might yet write an older one.
constexpr std::size_t most_held = 1 << 19;

}  // namespace

JournalReader::JournalReader(const sim::Channel& channel, JournalListener& listener)
    : channel_(channel), listener_(listener), queues_(channel.ranks()) {
  for (Rank rank = 0; rank < channel.ranks(); ++rank) {
    queues_[rank].ring = abi::RingReader<abi::Note>(channel.slot(rank).journal.ring);
  }
  listener.open(channel);
}

void JournalReader::read(Picoseconds reached) {
  std::atomic<bool>& is_full = channel_.header().is_a_journal_full;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_read_ && !is_full) return;
  next_read_ = now + read_interval;
  is_full = false;
  for (Rank rank = 0; rank < queues_.size(); ++rank) {
    std::atomic<bool>& wants_room = channel_.slot(rank).journal.wants_room;
    const bool sleeps = wants_room && wants_room.exchange(false);
    empty_ring(rank);
    if (sleeps) wakeups_.add(rank);
  }
  wakeups_.send();
  hand_on(reached);
}

void JournalReader::finish(Picoseconds end) {
  for (Rank rank = 0; rank < queues_.size(); ++rank) {
    empty_ring(rank);
    const abi::Journal& journal = channel_.slot(rank).journal;
    listener_.take_bursts(rank,
                          Bytes(journal.bursts).first(std::min(journal.bursts_used, journal.bursts.size())));
  }
  hand_on(abi::never);
  listener_.close(end);
}

// A rank that writes on meanwhile cannot keep this going, as it gets its room back only at the end.
void JournalReader::empty_ring(Rank rank) {
  Queue& queue = queues_[rank];
  for (; !queue.ring.is_empty(); queue.ring.pop()) {
    const auto record = queue.ring.front();
    if (!record) break;
    if (std::holds_alternative<abi::Recorded>(record->value)) {
      listener_.take_bursts(rank, record->bytes);
      continue;
    }
    if (std::holds_alternative<abi::Named>(record->value)) {
      queue.names.emplace_back(reinterpret_cast<const char*>(record->bytes.data()), record->bytes.size());
    }
    queue.entries.push_back({std::clamp(record->time, {}, abi::end_of_time), record->value});
    ++held_;
  }
  queue.ring.release();
}

void JournalReader::hand_on(Picoseconds before) {
  using Turn = std::pair<Picoseconds, Rank>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (Rank rank = 0; rank < queues_.size(); ++rank) {
    const Queue& queue = queues_[rank];
    if (queue.next < queue.entries.size()) turns.emplace(queue.entries[queue.next].time, rank);
  }
  const auto is_due = [&](Picoseconds time) { return time < before || held_ > most_held; };
  while (!turns.empty() && is_due(turns.top().first)) {
    const Rank rank = turns.top().second;
    turns.pop();
    const Turn rival = turns.empty() ? Turn{abi::never, 0} : turns.top();
    Queue& queue = queues_[rank];
    for (; queue.next < queue.entries.size(); ++queue.next, --held_) {
      const Entry& entry = queue.entries[queue.next];
      if (!is_due(entry.time) || rival < Turn{entry.time, rank}) {
        turns.emplace(entry.time, rank);
        break;
      }
      const bool has_name = std::holds_alternative<abi::Named>(entry.note);
      listener_.take(rank, entry.time, entry.note, has_name ? queue.names.front() : std::string_view());
      if (has_name) queue.names.pop_front();
    }
    if (2 * queue.next >= queue.entries.size()) {
      queue.entries.erase(queue.entries.begin(), queue.entries.begin() + std::exchange(queue.next, 0));
    }
  }
}

}  // namespace weir::launch
