// Lays a rank's recorded bursts over the calls that it makes now.
//
// Anchors must come in the recorded order. Between two of them the program may poll or wait more or less
// often than it did, but gets the same compute in all. What it really computes is measured too: that moves no
// clock, and only tells whether the two still fit where they had to be realigned.
#pragma once

#include "driver/abi/bursts.hpp"
#include "driver/abi/channel.hpp"

namespace weir::driver {

class Replayer {
 public:
  void open(Bytes recording) { recorded_ = {recording, names_}; }

  // The compute to charge. Once the calls have diverged it is what was measured.
  Picoseconds burst_for(const abi::Gap& measured, abi::ReplayReport& report);

 private:
  // A loop is working if it has a burst within so many calls.
  static constexpr unsigned near = 8;

  struct Match {
    Picoseconds burst{};
    bool is_realigned = false;
    bool is_moved = false;  // the call did not get exactly one recorded gap
  };

  Match match_between_anchors(const abi::Gap& measured);
  bool match_anchor(const abi::Gap& measured, Match& match, abi::ReplayReport& report);
  void take_gap(const abi::Gap& measured, Match& match);
  void pass_token(Match& match);
  void weigh_fit(const abi::Gap& measured, const Match& match, abi::ReplayReport& report);
  [[nodiscard]] bool is_loop_working() const;

  abi::GapReader::Names names_{};
  abi::GapReader recorded_;
  std::uint64_t anchors_ = 0;
  std::string_view last_anchor_ = "its start";
  unsigned calls_since_work_ = near;  // in a loop

  // Since the last anchor.
  Picoseconds pending_{};
  bool has_moved_ = false;
};

}  // namespace weir::driver
