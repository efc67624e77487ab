// The experiments behind the figures on congestion control. Each simulates once, and so needs a process to
// itself. Rates are shares of a link, header flits included.
#pragma once

#include <cstdint>

#include "rtl-sim/platform/platform.hpp"

namespace weir::experiments {

inline constexpr unsigned most_flows = 1024;

struct RandomFlows {
  Rank hosts;
  unsigned flows, trees;
  std::uint64_t seed;
};

// Against the oracle, on links less their headroom. A rate includes the flow's own rate packets; what arrived
// does not.
struct Settling {
  double periods;                                       // until every rate is within 2% for good
  double allowed_error;                                 // the worst of any flow or tree, at the end
  double flows_delivered_error, trees_delivered_error;  // the same, of what arrived in the last 40 periods
  double control_share;                                 // of the link that has most
  unsigned bottlenecks, most_on_a_link;
};

struct Fairness {
  Settling at_first, after_half_have_left;  // from the first start, and from the first end
};

// A quarter of the flows go to a few hosts, so that rates differ widely.
Fairness settle(const Platform& platform, const RandomFlows& scenario);

// The share of its fair rate that a flow gets from the onset of a 64-to-1 incast with which it shares a link.
struct Innocence {
  double fair_rate, worst_period, first_ten_periods, whole;
};
Innocence stand_by_incast(const Platform& platform);

// Of flows to one host, over time, in largest packets. They merge in several switches, so all queues are
// summed.
struct Queue {
  double p99_packets, peak_packets, utilisation;
};
Queue queue_up(const Platform& platform, unsigned flows, std::uint64_t seed);

// A streaming allreduce of 64 hosts, against long flows on its links. Each is what arrived over the fair
// rate.
struct Streaming {
  double fair_rate, tree, worst_flow;
};
Streaming stream_against_flows(const Platform& platform, std::uint64_t vector_bytes, unsigned flows);

// 128 hosts at 60% load: Hadoop's sizes at 58%, and at 2% bursts of 60 flows of 500 kB to one host, as in the
// HPCC paper. Short flows have under 100 kB and long ones 1 MB or more. Times are in seconds.
struct Completion {
  double short_median, short_p99, long_mean, long_p99, burst_p99;
};
Completion complete_flows(const Platform& platform, Picoseconds duration, std::uint64_t seed);

}  // namespace weir::experiments
