// The simulator's end of the memory that it shares with the ranks. It is in no file system.
#pragma once

#include "driver/abi/channel.hpp"
#include "rtl-sim/platform/platform.hpp"
#include "rtl-sim/time/descriptor.hpp"

namespace weir::sim {

class Channel {
 public:
  Channel(const Platform& platform, Rank ranks, Rank ranks_per_host, bool measures_compute);
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  // Children inherit both.
  [[nodiscard]] int memory() const { return memory_.get(); }
  [[nodiscard]] int doorbell() const { return doorbell_.get(); }

  [[nodiscard]] Rank ranks() const { return ranks_; }
  [[nodiscard]] abi::Header& header() const { return *reinterpret_cast<abi::Header*>(start_); }
  [[nodiscard]] abi::Slot& slot(Rank rank) const {
    return *reinterpret_cast<abi::Slot*>(start_ + abi::slot_offset(rank));
  }

 private:
  Rank ranks_;
  Descriptor memory_, doorbell_;
  std::byte* start_ = nullptr;
};

}  // namespace weir::sim
