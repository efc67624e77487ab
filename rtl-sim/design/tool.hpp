// Runs another program: Verilator, a compiler or Yosys.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weir::design {

// Runs `command` in `folder`, and returns all that it prints, which also stays there as `log`.
// Throws std::runtime_error with the end of that if it fails, and std::invalid_argument if there is no such
// program.
std::string run_tool(const std::vector<std::string>& command, const std::filesystem::path& folder,
                     const std::string& log);

}  // namespace weir::design
