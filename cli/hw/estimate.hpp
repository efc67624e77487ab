// What a switch takes of an FPGA, block by block.
#pragma once

#include "cli/hw/hierarchy.hpp"
#include "cli/hw/yosys.hpp"

namespace weir::area {

// The XCU280 on the card, all of it: a shell or MACs would take their share.
inline constexpr const char* part_name = "Alveo U280";
inline constexpr Resources part{{1'303'680, 2'607'360, 9'024, 4'032, 960}};

struct Block {
  std::string name;
  std::uint64_t count = 0;
  Resources resources;  // of all of them
  Path deepest;
};

struct Estimate {
  std::vector<Block> blocks;
  Block total;

  [[nodiscard]] bool fits() const;
};

// Takes minutes for a design that is not in the cache.
Estimate estimate(const design::Design& design, const Yosys& yosys);

}  // namespace weir::area
