#include "rtl-sim/time/wakeups.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

namespace weir::sim {

void Wakeups::add(Rank rank) {
  std::uint32_t& sleepers = sleepers_[rank / abi::ranks_a_futex];
  if (sleepers == 0) futexes_.push_back(rank / abi::ranks_a_futex);
  sleepers |= abi::futex_bit(rank);
}

void Wakeups::send() {
  for (const Rank futex : futexes_) {
    ++header_.wakeups[futex];
    syscall(SYS_futex, &header_.wakeups[futex], FUTEX_WAKE_BITSET, abi::ranks_a_futex, nullptr, nullptr,
            std::exchange(sleepers_[futex], 0));
  }
  futexes_.clear();
}

}  // namespace weir::sim
