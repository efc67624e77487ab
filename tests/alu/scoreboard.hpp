// Drives the Verilated ALU and compares each result, in its cycle, with the CPU reference.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "tests/alu/model.hpp"
#include "tests/alu/operands.hpp"

namespace weir::test {

// A wrong result throws std::runtime_error, which names the operation, the lane and the operands.
class Scoreboard {
 public:
  static constexpr unsigned latency = 4;

  Scoreboard();

  // Issues flits back to back until they hold at least `count` elements: element n is operands(n).
  void issue(Operation operation, std::size_t count, const std::function<Operands(std::size_t)>& operands);

  // Cycles without valid_i, and with noise on the other inputs.
  void idle(unsigned cycles, bool reset = false);

  // Lets the pipeline run empty, and returns how many elements have been compared in all.
  std::size_t drain();

 private:
  struct Issued {
    Operation operation;
    std::vector<std::byte> left;
    std::vector<std::byte> right;
  };

  void advance(const AluInputs& inputs, std::optional<Issued> issued);
  void compare(const Issued& issued, std::span<const std::byte> result);

  AluCycle cycle_ = make_alu();
  std::size_t flit_bytes_ = alu_configuration().flit_bits / 8;
  std::deque<std::optional<Issued>> in_flight_;
  std::mt19937_64 noise_;
  std::size_t compared_ = 0;
};

}  // namespace weir::test
