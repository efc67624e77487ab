// Alltoalls in which other members pass blocks on, so that fewer and longer messages cross the network.
#pragma once

#include "host-lib/algorithms/pairwise.hpp"

namespace weir::host {

// A block moves by one digit of its distance, in base k, a round. Source: Bruck et al., 1997.
// Cost: ceil(log_k P) rounds of up to k - 1 messages of P / k blocks.
void bruck_alltoall(Builder& builder, const Team& team, int radix, const Region& in, const Region& out);

// Within each group of G consecutive members, and then between those at the same place in their groups.
// Cost: G - 1 messages of P / G blocks, then P / G - 1 of G blocks.
void two_phase_alltoall(Builder& builder, const Team& team, int group_size, const Region& in,
                        const Region& out);

// Uneven blocks by either of them. Blocks of up to `slot` bytes are padded to that and bundled, and longer
// ones go straight. Both ends of a block know its length, so no lengths need be exchanged.
class Slots {
 public:
  using Alltoall = std::function<void(const Region& in, const Region& out)>;

  Slots(Builder& builder, const Team& team, Size slot, const Row& gives, const Row& takes);

  // Those that this member gives or takes, and that are not empty.
  [[nodiscard]] int short_blocks() const;

  void bundle_short(const Alltoall& alltoall);
  void send_short();
  void send_long();

 private:
  Builder& builder_;
  const Team& team_;
  Size slot_;
  Row short_gives_, short_takes_, long_gives_, long_takes_;
};

}  // namespace weir::host
