// Writes a rank's bursts for the launcher to keep.
#pragma once

#include "driver/abi/bursts.hpp"
#include "driver/clock/keeper_link.hpp"

namespace weir::driver {

// The latest bytes wait in the slot, where a crash leaves them. Those from before the process has attached
// wait in memory of its own.
class Recorder {
 public:
  void record(const abi::Gap& gap, abi::CallId id, KeeperLink& link);

 private:
  static constexpr std::size_t most_early_bytes = 64 << 20;

  void record_early(const abi::Gap& gap, abi::CallId id);
  void send_early(KeeperLink& link);

  abi::GapWriter writer_;
  std::byte* early_ = nullptr;
  std::size_t early_used_ = 0;
  bool has_ended_ = false;  // for lack of memory; a replay then says that the recording has ended
};

}  // namespace weir::driver
