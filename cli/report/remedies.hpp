// Why calls ran on the hosts, and what to set so that they do not.
#pragma once

#include "cli/report/results.hpp"

namespace weir::report {

struct Remedy {
  std::string advice;
  std::string setting;  // options to add; empty if none helps
};

// For a reason as the summary words it.
Remedy remedy_for(const std::string& reason, const Setting& setting);

struct Fallback {
  std::string reason;
  std::vector<std::string> collectives;
  double calls = 0, seconds = 0;  // as in the summary
  double transfer = 0;            // of the average rank, if there is a profile
  std::vector<std::string> communicators;
};

// The costliest first.
std::vector<Fallback> fallbacks_of(const Run& run);

}  // namespace weir::report
