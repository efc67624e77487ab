// Runs a program to its end, and says what it and its descendants cost.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace weir::speed {

using Words = std::vector<std::string>;

struct Command {
  Words words;
  int good_status = 0;
  bool samples_memory = false;  // which slows the program down
};

struct Usage {
  double cpu_seconds = 0;  // user and system, of all processes
  double wall_seconds = 0;
  double peak_bytes = 0;  // if sampled, the proportional set size of all; else the largest resident set
  std::string output;     // standard output and error

  // The numbers that follow each `label` in the output.
  [[nodiscard]] std::vector<double> numbers_after(const std::string& label) const;
  [[nodiscard]] double last_number_after(const std::string& label) const;
};

// Throws if the program fails, overruns `limit` or is interrupted.
Usage run_in(const std::filesystem::path& folder, const Command& command, std::chrono::seconds limit);

// Turns the signals that would end this process into errors of run_in, so that nothing is left behind.
void catch_interruptions();

std::string read_file(const std::filesystem::path& path);

}  // namespace weir::speed
