// Each algorithm of each collective, put together from the parts in this folder, on members that it takes as
// equals.
#pragma once

#include "host-lib/algorithms/task.hpp"
#include "host-lib/method.hpp"

namespace weir::host {

// The task's collective is one of a family's, and no alltoall, gatherv or scatterv.
void run_flat(Builder& builder, const Task& task, Algorithm algorithm, int radix);

}  // namespace weir::host
