// Finds the parameters with which the model gives each algorithm its least time.
#pragma once

#include "host-lib/model/predict.hpp"
#include "host-lib/rules.hpp"

namespace weir::host {

struct Prediction {
  Method method;
  double nanoseconds = 0;
};

// One for each way of sharing a host with which the algorithm can run. They keep the rule's parameters.
std::vector<Prediction> tune(const Costs& costs, const Placement& placement, const Problem& problem,
                             Algorithm algorithm, const Rule& rule);

// The radices that are tried.
std::vector<int> radices_for(Algorithm algorithm, Collective collective, int members);

}  // namespace weir::host
