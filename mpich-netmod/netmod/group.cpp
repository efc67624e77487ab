#include "mpich-netmod/netmod/group.hpp"

#include <array>

namespace weir::netmod {

// Siblings of a split share a context id, and a freed id is soon used again. The provider tells the first
// apart by their members, and the second by counting joins.
Group::Group(const Network& network, const std::vector<int>& members, std::uint32_t context_id,
             std::uint32_t number) {
  std::array<std::uint32_t, 2> key{context_id, number};
  fi_av_set_attr attributes{.count = members.size(),
                            .start_addr = FI_ADDR_NOTAVAIL,
                            .end_addr = FI_ADDR_NOTAVAIL,
                            .comm_key_size = sizeof key,
                            .comm_key = reinterpret_cast<std::uint8_t*>(key.data())};
  members_ = open_object<fid_av_set>(
      "fi_av_set", [&](auto out) { return fi_av_set(network.addresses(), &attributes, out, nullptr); });
  for (const int member : members) check_fabric(fi_av_set_insert(members_.get(), member), "fi_av_set_insert");

  fi_addr_t set_address = FI_ADDR_NOTAVAIL;
  check_fabric(fi_av_set_addr(members_.get(), &set_address), "fi_av_set_addr");
  membership_ = open_object<fid_mc>("fi_join_collective", [&](auto out) {
    return fi_join_collective(network.endpoint(), set_address, members_.get(), 0, out, nullptr);
  });

  // A join is local, so its event is there already.
  std::uint32_t event = 0;
  fi_eq_entry entry{};
  check_fabric(fi_eq_read(network.events(), &event, &entry, sizeof entry, 0), "joining a group");
  check_fabric(event == FI_JOIN_COMPLETE ? 0 : -FI_EOTHER, "joining a group");
}

bool Group::use_turn(std::uint64_t turn, const Waker& waker) {
  if (turn != turn_) {
    waiting_.try_emplace(turn, waker);
    return false;
  }
  waiting_.erase(turn_++);
  if (const auto next = waiting_.find(turn_); next != waiting_.end()) next->second.wake();
  return true;
}

}  // namespace weir::netmod
