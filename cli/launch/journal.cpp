#include "cli/launch/journal.hpp"

#include <queue>

namespace weir::launch {
namespace {

constexpr std::chrono::milliseconds read_interval{20};

// Past this many, the oldest go on although a rank that lags might yet write an older one.
constexpr std::size_t most_held = 1 << 19;

// Enough to repay the start of a thread, and to bring the listener's code and data into its cache.
constexpr std::size_t least_batch = 1 << 13;

}  // namespace

JournalReader::JournalReader(const sim::Channel& channel, JournalListener& listener)
    : channel_(channel), listener_(listener), queues_(channel.ranks()) {
  for (Rank rank = 0; rank < channel.ranks(); ++rank) {
    queues_[rank].attachments = abi::RingReader<abi::Attachment>(channel.slot(rank).journal.attachments);
  }
  listener.open(channel);
}

void JournalReader::read(Picoseconds reached) {
  std::atomic<bool>& is_full = channel_.header().is_a_journal_full;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_read_ && !is_full) return;
  next_read_ = now + read_interval;
  is_full = false;
  await_batch();
  for (Rank rank = 0; rank < queues_.size(); ++rank) {
    std::atomic<bool>& wants_room = channel_.slot(rank).journal.wants_room;
    const bool sleeps = wants_room && wants_room.exchange(false);
    empty_rings(rank);
    if (sleeps) wakeups_.add(rank);
  }
  wakeups_.send();
  if (held_ >= least_batch) batch_ = std::async(std::launch::async, [this, reached] { hand_on(reached); });
}

void JournalReader::await_batch() {
  if (batch_.valid()) batch_.get();
}

void JournalReader::finish(Picoseconds end) {
  await_batch();
  for (Rank rank = 0; rank < queues_.size(); ++rank) {
    empty_rings(rank);
    const abi::Journal& journal = channel_.slot(rank).journal;
    listener_.take_bursts(rank,
                          Bytes(journal.bursts).first(std::min(journal.bursts_used, journal.bursts.size())));
  }
  hand_on(abi::never);
  listener_.close(end);
}

// The notes first, for a name is attached before its note is written.
void JournalReader::empty_rings(Rank rank) {
  constexpr std::size_t capacity = abi::EntryRing::capacity;
  Queue& queue = queues_[rank];
  abi::EntryRing& ring = channel_.slot(rank).journal.notes;
  std::uint64_t count = std::min(ring.written.load(std::memory_order_acquire) - queue.read, capacity);
  for (held_ += count; count > 0;) {
    const std::size_t first = queue.read % capacity, run = std::min(count, capacity - first);
    queue.entries.insert(queue.entries.end(), ring.entries.begin() + first,
                         ring.entries.begin() + first + run);
    count -= run;
    ring.read.store(queue.read += run, std::memory_order_release);
  }
  take_attachments(rank);
}

// A rank that writes on meanwhile cannot keep this going, as it gets its room back only at the end.
void JournalReader::take_attachments(Rank rank) {
  Queue& queue = queues_[rank];
  for (; !queue.attachments.is_empty(); queue.attachments.pop()) {
    const auto record = queue.attachments.front();
    if (!record) break;
    if (std::holds_alternative<abi::Recorded>(record->value)) {
      listener_.take_bursts(rank, record->bytes);
    } else {
      queue.names.emplace_back(reinterpret_cast<const char*>(record->bytes.data()), record->bytes.size());
    }
  }
  queue.attachments.release();
}

// A wild pointer in the rank may have written it.
void JournalReader::hand_on(Rank rank, const abi::Entry& entry) {
  if (entry.note.index() >= std::variant_size_v<abi::Note> || entry.time < Picoseconds{} ||
      entry.time > abi::end_of_time)
    return;
  std::deque<std::string>& names = queues_[rank].names;
  const bool has_name = std::holds_alternative<abi::Named>(entry.note) && !names.empty();
  listener_.take(rank, entry.time, entry.note, has_name ? names.front() : std::string_view());
  if (has_name) names.pop_front();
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
      const abi::Entry& entry = queue.entries[queue.next];
      if (!is_due(entry.time) || rival < Turn{entry.time, rank}) {
        turns.emplace(entry.time, rank);
        break;
      }
      hand_on(rank, entry);
    }
    if (2 * queue.next >= queue.entries.size()) {
      queue.entries.erase(queue.entries.begin(), queue.entries.begin() + std::exchange(queue.next, 0));
    }
  }
}

}  // namespace weir::launch
