#include "driver/provider/group.hpp"

#include <algorithm>

#include "driver/provider/entry.hpp"

namespace weir::provider {
namespace {

// Never used twice in a process, even by a later endpoint.
abi::GroupHandle next_handle() {
  static abi::GroupHandle last = 0;
  return ++last;
}

constexpr auto rank_in_seat = [](const auto& seat) -> Rank { return seat.first; };

}  // namespace

Group::Group(const std::vector<Rank>& members, Rank self) : handle_(next_handle()) {
  seats_.reserve(members.size());
  for (const Rank member : members) seats_.emplace_back(member, seats_.size());
  std::ranges::sort(seats_);
  require(std::ranges::adjacent_find(seats_, {}, rank_in_seat) == seats_.end(), FI_EINVAL,
          "the set holds two addresses of one process");
  self_ = std::ranges::find(members, self) - members.begin();
  require(self_ < members.size(), FI_EINVAL, "the endpoint is not in the set");
}

std::size_t Group::index_of(Rank member) const {
  const auto seat = std::ranges::lower_bound(seats_, member, {}, rank_in_seat);
  require(seat != seats_.end() && seat->first == member, FI_EINVAL, "the root is not in the group");
  return seat->second;
}

abi::Status Group::foreseen(std::uint64_t sequence, bool needs_window) const {
  if (broken_) return abi::Status::broken;
  if (sequence < no_entry_until_) return abi::Status::no_entry;
  if (needs_window && sequence < no_window_until_) return abi::Status::no_window;
  return abi::Status::ok;
}

void Group::learn(const abi::Done& done) {
  if (done.status == abi::Status::no_entry) no_entry_until_ = std::max(no_entry_until_, done.refused_until);
  if (done.status == abi::Status::no_window)
    no_window_until_ = std::max(no_window_until_, done.refused_until);
  if (done.status == abi::Status::broken || done.status == abi::Status::mismatch) broken_ = true;
}

}  // namespace weir::provider
