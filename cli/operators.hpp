// Tells the ranks where the twins of custom operators are.
#pragma once

#include "cli/run_options.hpp"

namespace weir::cli {

// --operator
void add_operator_option(Command& command, RunOptions& run);

// Those of --operator, each as design::read_operator() takes it from anywhere.
std::vector<std::string> host_operators(const RunOptions& run);
void add_host_operator(RunOptions& run, const std::string& word);

// The switch's operators come first and in its order, then those of --operator, then the rest of Weir's. Of
// two with one name the first counts. Compiles the twins that need it.
void list_operators(const Platform& platform, std::map<std::string, std::string>& environment);

}  // namespace weir::cli
