// Synthesises one module of a switch for UltraScale+.
#pragma once

#include <vector>

#include "rtl-sim/design/design.hpp"

namespace weir::area {

struct Module {
  std::string name;
  design::Design design;
  std::string parameters;                // as options of read_slang
  std::vector<std::string> black_boxes;  // all other modules below it are part of it
  bool is_pipeline = false;              // between registers, so that no path crosses its ports
};

class Yosys {
 public:
  // The one that $WEIR_YOSYS names, or else conda-forge's, which is installed in the cache if need be.
  Yosys();

  [[nodiscard]] const std::string& program() const { return program_; }
  [[nodiscard]] const std::string& version() const { return version_; }

  // A file of the cache, in Yosys' JSON. Designs in which the module comes out alike share it.
  [[nodiscard]] std::filesystem::path netlist(const Module& module) const;

 private:
  [[nodiscard]] std::filesystem::path elaborate(const Module& module) const;
  void run(const std::string& script, const std::filesystem::path& folder) const;

  std::string program_, version_;
};

}  // namespace weir::area
