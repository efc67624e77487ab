// The program's communicators, each one thing across its ranks, with all that has been booked on it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "driver/abi/journal.hpp"

namespace weir::profile {

// A moment in a rank's life, and how much earlier it would have come if collectives were free.
struct Moment {
  Picoseconds time{}, gain{};
  [[nodiscard]] Picoseconds if_free() const { return time - gain; }
};

struct Row {
  std::uint16_t function, label;
  std::uint8_t size_class;  // 0 for no bytes, or else 1 + the logarithm of the size, rounded up
  bool operator==(const Row&) const = default;

  struct Hash {
    std::size_t operator()(const Row& row) const {
      return std::size_t{row.function} << 24 | row.label << 8 | row.size_class;
    }
  };
};

struct Totals {
  std::uint64_t calls = 0, operations = 0, bytes = 0;
  Picoseconds waiting{}, transfer{};
};

using Ledger = std::unordered_map<Row, Totals, Row::Hash>;

// The sends to one member that it has not yet received, oldest first.
class Inbox {
 public:
  void add(int source, int tag, Moment sent);
  std::optional<Moment> take(int source, int tag);

 private:
  struct Message {
    int source, tag;
    Moment sent;
  };

  std::vector<Message> messages_;
  std::size_t first_ = 0;
};

// One collective call, as all members make it.
struct Meeting {
  std::size_t arrived = 0, left = 0;
  Picoseconds last_arrival{}, last_arrival_if_free{}, root_arrival_if_free{};
};

struct Communicator;

struct Member {
  Communicator* communicator = nullptr;  // null until its rank has made it
  Rank rank = 0;
  int local_rank = 0;
  bool is_second_side = false;
  std::uint64_t meetings = 0, persistent_collectives = 0;  // so far
  Inbox inbox;
  Ledger ledger;

  // Null if there is none of that rank. On an intercommunicator it is of the other side.
  [[nodiscard]] Member* peer(int index) const;
};

struct Communicator {
  using Key = std::tuple<std::uint64_t, std::uint64_t, std::size_t, std::size_t>;  // digests and sizes

  std::uint64_t id;
  Key key;
  std::string name, made_by;
  Picoseconds made_at;
  std::size_t first_side;       // its size; all members, unless this is an intercommunicator
  std::vector<Member> members;  // by side and rank
  std::size_t named_by = SIZE_MAX;
  std::size_t joined = 0, freed = 0;

  // By series and number. Each persistent collective is a series, and all other calls are series 0.
  std::map<std::pair<std::uint64_t, std::uint64_t>, Meeting> meetings;

  [[nodiscard]] bool is_inter() const { return first_side < members.size(); }
};

class Communicators {
 public:
  // `retire` sees each communicator once, when nothing more can be booked on it.
  Communicators(Rank ranks, std::function<void(const Communicator&)> retire)
      : handles_(ranks), retire_(std::move(retire)) {}

  void create(Rank rank, const abi::Created& note, Picoseconds time, const std::string& by);
  void name(Rank rank, int handle, std::string_view name);

  // Null for a handle that is not known.
  Member* find(Rank rank, int handle);

  // The handle is free at once, and the member lasts until release().
  Member* forget(Rank rank, int handle);
  void release(Member& member);

  void retire_all();
  [[nodiscard]] bool has_seen_any() const { return last_id_ > 0; }

 private:
  std::vector<std::unordered_map<int, Member*>> handles_;  // by rank
  std::map<std::uint64_t, Communicator> alive_;
  std::multimap<Communicator::Key, Communicator*> forming_;  // oldest first
  std::uint64_t last_id_ = 0;
  std::function<void(const Communicator&)> retire_;
};

}  // namespace weir::profile
