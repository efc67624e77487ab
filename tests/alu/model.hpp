// The Verilated ALU. Each test program links the model of one configuration.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "hw/configuration.hpp"

namespace weir::test {

struct Operation {
  hw::Operator op{};
  hw::ElementType type{};
};

struct AluInputs {
  bool reset = false;
  bool valid = false;
  Operation operation;
  std::span<const std::byte> left;
  std::span<const std::byte> right;
};

// Runs one clock cycle, and returns result_o as the next cycle sees it.
using AluCycle = std::function<std::span<const std::byte>(const AluInputs&)>;

const hw::Configuration& alu_configuration();
AluCycle make_alu();

}  // namespace weir::test
