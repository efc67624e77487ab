// One run of a collective in the switches.
#pragma once

#include "mpich-netmod/netmod/arithmetic.hpp"
#include "mpich-netmod/netmod/call.hpp"
#include "mpich-netmod/netmod/group.hpp"

namespace weir::netmod {

class Offload {
 public:
  // Packs what the rank gives.
  Offload(const Call& call, const Arithmetic& arithmetic);

  // Gives 0 if a completion will come, or else the error that it would have had.
  int post(const Network& network, const Group& group, Listener& listener) const;

  // After a completion without error.
  void deliver() const { takes_.unpack(); }

 private:
  [[nodiscard]] std::size_t count_in(int block) const;
  [[nodiscard]] std::vector<std::size_t> counts() const;

  const Call& call_;
  Arithmetic arithmetic_;
  Layout whole_;  // the side with the most blocks
  Packed gives_, takes_;
};

}  // namespace weir::netmod
