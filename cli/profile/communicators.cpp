#include "cli/profile/communicators.hpp"

#include "cli/profile/text.hpp"

namespace weir::profile {
namespace {

// A send whose receive was freed is never taken, so the oldest must go some time.
constexpr std::size_t most_unreceived = 1 << 20;

bool makes_sense(const abi::Created& note) {
  return note.rank >= 0 && note.rank < note.size && note.size <= static_cast<int>(max_ranks) &&
         note.remote_size >= 0 && note.remote_size <= static_cast<int>(max_ranks);
}

}  // namespace

void Inbox::add(int source, int tag, Moment sent) {
  if (messages_.size() - first_ == most_unreceived) ++first_;
  if (2 * first_ >= messages_.size()) {
    messages_.erase(messages_.begin(), messages_.begin() + std::exchange(first_, 0));
  }
  messages_.push_back({source, tag, sent});
}

std::optional<Moment> Inbox::take(int source, int tag) {
  const auto first = messages_.begin() + first_;
  const auto found = std::find_if(first, messages_.end(), [&](const Message& message) {
    return message.source == source && message.tag == tag;
  });
  if (found == messages_.end()) return std::nullopt;
  const Moment sent = found->sent;
  std::move_backward(first, found, found + 1);
  ++first_;
  return sent;
}

Member* Member::peer(int index) const {
  const bool looks_at_second = communicator->is_inter() && !is_second_side;
  const std::size_t first = looks_at_second ? communicator->first_side : 0;
  const std::size_t end = looks_at_second ? communicator->members.size() : communicator->first_side;
  return index >= 0 && first + index < end ? &communicator->members[first + index] : nullptr;
}

// A context is used again only when all members have freed it, so they make those of one key in one order.
void Communicators::create(Rank rank, const abi::Created& note, Picoseconds time, const std::string& by) {
  if (!makes_sense(note)) return;
  const bool is_second = note.remote_size > 0 && note.remote_digest < note.digest;
  const Communicator::Key key =
      is_second ? Communicator::Key{note.remote_digest, note.digest, note.remote_size, note.size}
                : Communicator::Key{note.digest, note.remote_digest, note.size, note.remote_size};
  const std::size_t index = note.rank + (is_second ? note.remote_size : 0);

  auto [place, end] = forming_.equal_range(key);
  while (place != end && place->second->members[index].communicator != nullptr) ++place;
  if (place == end) {
    ++last_id_;
    Communicator& made = alive_[last_id_];
    made = {last_id_, key, "", by, time, std::get<2>(key), std::vector<Member>(note.size + note.remote_size)};
    place = forming_.emplace(key, &made);
  }
  Communicator& communicator = *place->second;
  if (++communicator.joined == communicator.members.size()) forming_.erase(place);

  Member& member = communicator.members[index];
  member.communicator = &communicator;
  member.rank = rank;
  member.local_rank = note.rank;
  member.is_second_side = is_second;
  handles_[rank][note.comm] = &member;
}

// Names are local in MPI. The first member's counts.
void Communicators::name(Rank rank, int handle, std::string_view name) {
  const Member* member = find(rank, handle);
  if (member == nullptr) return;
  Communicator& communicator = *member->communicator;
  const std::size_t index = member - communicator.members.data();
  if (index > communicator.named_by) return;
  communicator.named_by = index;
  communicator.name = as_utf8(name);
}

Member* Communicators::find(Rank rank, int handle) {
  const auto found = handles_[rank].find(handle);
  return found == handles_[rank].end() ? nullptr : found->second;
}

Member* Communicators::forget(Rank rank, int handle) {
  const auto node = handles_[rank].extract(handle);
  return node ? node.mapped() : nullptr;
}

void Communicators::release(Member& member) {
  Communicator& communicator = *member.communicator;
  if (++communicator.freed < communicator.members.size()) return;
  retire_(communicator);
  alive_.erase(std::uint64_t{communicator.id});
}

void Communicators::retire_all() {
  for (const auto& entry : alive_) retire_(entry.second);
}

}  // namespace weir::profile
