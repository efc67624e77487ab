#include "cli/operators.hpp"

#include "rtl-sim/design/design.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

constexpr const char* variable = "WEIR_OPERATORS";

std::string line_of(const std::string& name, const std::filesystem::path& library) {
  return fmt::format("{} {}\n", name, library.string());
}

std::string line_of(const design::CustomOperator& custom) {
  return line_of(custom.name, design::twin_library(custom));
}

}  // namespace

void add_operator_option(Command& command, RunOptions& run) {
  command.option(
      "--operator", "FOLDER", "A custom operator that the switch lacks, to run on the hosts; may be repeated",
      [&](const auto& text) { run.job.environment[variable] += line_of(design::read_operator(text)); },
      Command::Repeats::in_order);
}

void list_operators(const Platform& platform, std::map<std::string, std::string>& environment) {
  std::string list;
  for (const design::CustomOperator& custom : platform.design().custom) list += line_of(custom);
  list += environment[variable];
  for (const std::string& name : design::shipped_operators()) {
    if (("\n" + list).find("\n" + name + " ") == std::string::npos)
      list += line_of(name, design::shipped_library(name));
  }
  environment[variable] = list;
}

}  // namespace weir::cli
