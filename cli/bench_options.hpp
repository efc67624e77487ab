// The values of the options of `weir bench`. `weir traffic` shares --type and --op.
#pragma once

#include "cli/options.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {

// By bench::Kind.
Words bench_names();

// As OSU reads them: MIN:MAX, MAX, MIN: or :MAX.
void read_sizes(const std::string& text, bench::Plan& plan);

hw::ElementType parse_type(const std::string& text);
hw::Operator parse_operator(const std::string& text);
void check_defined(hw::Operator op, hw::ElementType type);

// Refuses options that do not go together.
void check(const BenchOptions& options, bool has_operator);

}  // namespace weir::cli
