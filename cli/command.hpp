// The command line. Each command declares its options in a file of its own; only command.cpp knows CLI11.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace weir::cli {

using Arguments = std::vector<std::string>;

inline constexpr int usage_status = 2;

class Command {
 public:
  // Converts and stores a value. What it throws is reported under the option's name.
  using Read = std::function<void(const std::string&)>;

  enum class Repeats : std::uint8_t {
    last_wins,  // as with mpiexec
    refused,
    in_order,  // each is read where it stands among the other options
  };

  explicit Command(CLI::App& app) : app_(app) {}

  // A name without a dash is a positional argument.
  void option(const std::string& names, const std::string& value, const std::string& help, const Read& read,
              Repeats repeats = Repeats::last_wins);
  void option_of_two(const std::string& names, const std::string& values, const std::string& help,
                     const std::function<void(const std::string&, const std::string&)>& read);
  void flag(const std::string& names, const std::string& help, bool& value);
  void require(const std::string& name);
  void describe(const std::string& name, const std::string& help);
  void footer(const std::string& text);
  void offer_version();

  // All from the first word that is no option, or from "--", goes to `program`.
  void take_program(Arguments& program) { program_ = &program; }

  // After parsing.
  [[nodiscard]] bool was_given(const std::string& name) const;
  [[nodiscard]] std::size_t options_given() const;
  [[nodiscard]] const Arguments& typed() const { return typed_; }  // from the command's name on

  // Checks the options' names, respells mpiexec's for CLI11, and moves the program out.
  void prepare(Arguments& arguments);

 private:
  CLI::App& app_;
  Arguments* program_ = nullptr;
  Arguments typed_;
};

// Runs a command whose options have been read, and returns the exit status.
using Action = std::function<int()>;

struct Verb {
  const char* name;
  const char* summary;
  Action (*declare)(Command& command);
  std::span<const Verb> (*verbs)() = nullptr;  // of a command that only holds others, and declares nothing
};

// Under the name mpiexec, the arguments are those of `weir run`. Throws std::invalid_argument.
int run_command_line(std::span<const Verb> verbs, Arguments arguments);

}  // namespace weir::cli
