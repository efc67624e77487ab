// Linked into the switches that the tests load.
#include <verilated.h>
#include <verilated_cov.h>

namespace {

// Nothing may depend on how registers and tables power up.
[[gnu::constructor]] void power_up_at_random() {
  Verilated::defaultContextp()->randReset(2);
  Verilated::defaultContextp()->randSeed(1);
}

}  // namespace

extern "C" void weir_switch_write_coverage(const char* file) {
  Verilated::defaultContextp()->coveragep()->write(file);
}
