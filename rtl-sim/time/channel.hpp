// The simulator's end of the memory that it shares with the ranks. It is in no file system.
#pragma once

#include <string>

#include "driver/abi/channel.hpp"
#include "rtl-sim/platform/platform.hpp"
#include "rtl-sim/time/descriptor.hpp"

namespace weir::sim {

// What the ranks' clocks do, beyond what the platform says.
struct ClockOptions {
  bool measures_compute = false;
  bool keeps_journal = false;
  std::uint64_t seed = 0;                  // of the noise
  std::span<const std::string> recording;  // to replay, by rank; or empty
};

class Channel {
 public:
  Channel(const Platform& platform, Rank ranks, Rank ranks_per_host, const ClockOptions& clocks);
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  static std::size_t size_for(Rank ranks, const ClockOptions& clocks);

  // Children inherit both.
  [[nodiscard]] int memory() const { return memory_.get(); }
  [[nodiscard]] int doorbell() const { return doorbell_.get(); }

  [[nodiscard]] Rank ranks() const { return ranks_; }
  [[nodiscard]] const abi::Settings& settings() const { return settings_; }  // which no rank can write
  [[nodiscard]] bool has_its_settings() const;
  [[nodiscard]] abi::Header& header() const { return *reinterpret_cast<abi::Header*>(start_); }
  [[nodiscard]] abi::Slot& slot(Rank rank) const {
    return *reinterpret_cast<abi::Slot*>(start_ + abi::slot_offset(rank));
  }

 private:
  Rank ranks_;
  std::size_t size_;
  Descriptor memory_, doorbell_;
  abi::Settings settings_{};
  std::byte* start_ = nullptr;
};

}  // namespace weir::sim
