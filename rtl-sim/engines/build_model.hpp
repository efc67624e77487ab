// Verilates and compiles a switch on demand, into Weir's cache.
#pragma once

#include <vector>

#include "rtl-sim/design/design.hpp"
#include "rtl-sim/engines/switch_engine.hpp"

namespace weir::sim {

// What a model has beyond rtl_engine.cpp and the design's RTL.
struct ModelExtras {
  std::vector<std::string> verilator_flags;
  std::vector<std::filesystem::path> sources;  // C++, which includes from data_folder(); or .sv and .vlt
  std::vector<std::string> runtime_files;      // of Verilator's own, such as verilated_fst_c.cpp
  std::vector<std::string> compiler_flags;     // libraries too
};

// A library that exports the names that start with weir_switch_. Says on stderr when it has to be built.
std::filesystem::path build_model(const design::Design& design, const ModelExtras& extras = {});

// The library that came with Weir if it is of this design and of today's hw/, or else one that is built.
const SwitchModel& model_of(const design::Design& design);

}  // namespace weir::sim
