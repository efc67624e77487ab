#include "tests/alu/model.hpp"

#include <Vweir_alu.h>

#include <cstring>
#include <memory>

namespace weir::test {
namespace {

// By default a context starts a thread for each core.
struct SerialContext : VerilatedContext {
  SerialContext() { threads(1); }
};

struct Model {
  SerialContext context;
  Vweir_alu alu{&context};
};

}  // namespace

const hw::Configuration& alu_configuration() { return *hw::find_configuration(WEIR_ALU_CONFIGURATION); }

AluCycle make_alu() {
  return [model = std::make_shared<Model>()](const AluInputs& inputs) {
    Vweir_alu& alu = model->alu;
    alu.rst_ni = !inputs.reset;
    alu.valid_i = inputs.valid;
    alu.op_i = static_cast<CData>(inputs.operation.op);
    alu.type_i = static_cast<CData>(inputs.operation.type);
    std::memcpy(alu.left_i.data(), inputs.left.data(), sizeof alu.left_i);
    std::memcpy(alu.right_i.data(), inputs.right.data(), sizeof alu.right_i);
    for (const bool level : {false, true}) {
      alu.clk_i = level;
      alu.eval();
    }
    return std::as_bytes(std::span(&alu.result_o, 1));
  };
}

}  // namespace weir::test
