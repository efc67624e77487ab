// The members of each host combine there, one of them runs the collective across the hosts, and the result
// spreads on the host. This is also how a host with several ranks uses the switches.
#pragma once

#include "host-lib/algorithms/task.hpp"
#include "host-lib/method.hpp"

namespace weir::host {

// Calls `work` for each segment of a vector, as the stages of a pipeline.
void for_each_segment(Builder& builder, Size bytes, Size segment, const std::function<void(Extent)>& work);

// The task's team is all members, in order.
void run_on_leaders(Builder& builder, const Task& task, const Placement& placement, const Method& method);

}  // namespace weir::host
