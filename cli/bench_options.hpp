// The options of `weir bench`. `weir traffic` shares --type and --op.
#pragma once

#include "bench/plan.hpp"
#include "cli/run_options.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {

struct BenchOptions {
  RunOptions run;
  bench::Plan plan;
  bool json = false;
};

inline constexpr const char* type_help = "int8 to int64, uint8 to uint64, float32 or float64 (default)";
inline constexpr const char* operator_help =
    "sum (default), product, min, max, logical_and, bit_or and so on";

void add_bench_options(Command& command, BenchOptions& bench);

hw::ElementType parse_type(const std::string& text);
hw::Operator parse_operator(const std::string& text);
void check_defined(hw::Operator op, hw::ElementType type);

// Gives the plan what it needs of the run's options, and refuses options that do not go together.
void complete(BenchOptions& options, const Command& command);

}  // namespace weir::cli
