// Puts a design together from modules that were synthesised apart, and follows its paths across their
// borders.
#pragma once

#include "cli/hw/netlist.hpp"

namespace weir::area {

// From a register or an input pin, to a register or an output pin.
struct Path {
  unsigned levels = 0;             // of LUTs
  std::vector<std::string> names;  // of the signals on it that have one
};

struct Use {
  std::uint64_t instances = 0;
  Path deepest;  // of those that end in the module
};

// By module. A netlist whose ports are narrower than its box's is a slice, which is repeated across them.
// Throws std::runtime_error if logic forms a loop.
std::map<std::string, Use> assemble(const std::map<std::string, Netlist>& modules, const std::string& top);

}  // namespace weir::area
