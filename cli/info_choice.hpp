// weir info --explain: how one collective would run, and why.
#pragma once

#include "cli/machine.hpp"
#include "host-lib/choice.hpp"
#include "host-lib/problem.hpp"

namespace weir::cli {

struct ChoiceOptions {
  std::optional<host::Collective> collective;
  std::optional<host::Size> size;
  host::Mode mode = host::Mode::automatic;
  int root = 0;
  std::string op = "sum";
  hw::ElementType type = hw::ElementType::float64;
  bool nonblocking = false;
  std::string goal;  // a file's name, or "-"
  bool overwrite = false;
};

void add_choice_options(Command& command, ChoiceOptions& choice);

// Refuses options that mean nothing without --explain.
void check_choice_options(const Command& command, const ChoiceOptions& choice);

void explain(const ChoiceOptions& options, const Machine& machine, bool as_json);

}  // namespace weir::cli
