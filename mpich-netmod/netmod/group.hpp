// A host's membership of a collective group. It leaves the group when it is destroyed.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "mpich-netmod/netmod/agenda.hpp"
#include "mpich-netmod/netmod/mpich.hpp"
#include "mpich-netmod/netmod/network.hpp"

namespace weir::netmod {

class Group {
 public:
  // Members are ranks of the world. `number` is 0 for a communicator's own group, and n for that of its n-th
  // persistent collective.
  Group(const Network& network, const std::vector<int>& members, std::uint32_t context_id,
        std::uint32_t number);

  [[nodiscard]] fi_addr_t address() const { return fi_mc_addr(membership_.get()); }

  // A group's collectives match by their order, but those of two calls may become ready in any. So a call
  // takes its turns when it starts. Gives the first.
  std::uint64_t take_turns(std::size_t count) { return std::exchange(turns_taken_, turns_taken_ + count); }

  // Uses up the turn if it has come. Otherwise the waker hears when it does.
  bool use_turn(std::uint64_t turn, const Waker& waker);

 private:
  Owned<fid_av_set> members_;
  Owned<fid_mc> membership_;
  std::uint64_t turns_taken_ = 0, turn_ = 0;
  std::map<std::uint64_t, Waker> waiting_;  // by turn
};

}  // namespace weir::netmod
