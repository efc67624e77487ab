#include "cli/operators.hpp"

#include <sstream>

#include "rtl-sim/design/design.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

// Each has an operator a line. The first is what was asked for, and the second what the ranks load.
constexpr const char *asked_variable = "WEIR_HOST_OPERATORS", *listed_variable = "WEIR_OPERATORS";

std::vector<std::string> asked_in(const std::map<std::string, std::string>& environment) {
  std::vector<std::string> words;
  std::istringstream lines(environment.contains(asked_variable) ? environment.at(asked_variable) : "");
  for (std::string line; std::getline(lines, line);) words.push_back(line);
  return words;
}

std::string line_of(const design::CustomOperator& custom) {
  return fmt::format("{} {}\n", custom.name, design::twin_library(custom).string());
}

}  // namespace

void add_operator_option(Command& command, RunOptions& run) {
  command.option(
      "--operator", "FOLDER", "A custom operator that the switch lacks, to run on the hosts; may be repeated",
      [&](const auto& text) {
        const design::CustomOperator custom = design::read_operator(text);
        design::twin_library(custom);  // so that its faults are refusals of this option
        add_host_operator(run, design::as_word(custom));
      },
      Command::Repeats::in_order);
}

std::vector<std::string> host_operators(const RunOptions& run) { return asked_in(run.job.environment); }

void add_host_operator(RunOptions& run, const std::string& word) {
  run.job.environment[asked_variable] += word + "\n";
}

void list_operators(const Platform& platform, std::map<std::string, std::string>& environment) {
  std::string list;
  for (const design::CustomOperator& custom : platform.design().custom) list += line_of(custom);
  for (const std::string& word : asked_in(environment)) list += line_of(design::read_operator(word));
  for (const std::string& name : design::shipped_operators()) {
    if (("\n" + list).find("\n" + name + " ") == std::string::npos)
      list += line_of(design::read_operator(name));
  }
  environment[listed_variable] = list;
}

}  // namespace weir::cli
