// From runs to the figures that are held against targets.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace weir::speed {

struct Work {
  double cpu_seconds;  // of the whole run
  double units;        // that it really did
};

// Runs about so many units of work, such as cycles or calls.
using Trial = std::function<Work(std::uint64_t units)>;

// The CPU-seconds of one unit without start-up: the difference of a run of `base` units and one of `extra`
// more. The long run comes last, and is made longer until the difference stands clear of the noise.
double seconds_a_unit(const Trial& trial, std::uint64_t base, std::uint64_t extra);

double geometric_mean(const std::vector<double>& ratios);

// A target is over all of its `cases`, so fewer get no verdict.
void print_mean(const std::string& what, const std::vector<double>& ratios, std::size_t cases, double target);

const char* verdict(bool is_met);

}  // namespace weir::speed
