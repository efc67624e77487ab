// A synthesised module: its cells, what they cost, and what each net is computed from.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace weir::area {

// Block RAM is counted in halves, of 18 Kb.
enum Resource : std::uint8_t { luts, flip_flops, dsps, half_block_rams, ultra_rams };

struct Resources {
  std::array<std::uint64_t, 5> counts{};

  void add(const Resources& other, std::uint64_t times);
};

using Net = std::size_t;  // 0 is any constant
using Pins = std::map<std::string, std::vector<Net>>;

struct Netlist {
  // An instance of a module that was synthesised on its own.
  struct Box {
    std::string name, module;
    Pins inputs;
  };

  // Where a net comes from: a bit of a port, or logic. One with neither is a register's.
  struct Source {
    std::string name;  // empty if the RTL has none for it

    static constexpr int own = -1;
    std::string port;
    std::size_t bit = 0;
    int box = own;  // whose output the port is

    std::vector<Net> operands;
    bool is_lut = false;
  };

  Resources resources;  // without the boxes'
  std::vector<Box> boxes;
  Pins outputs;
  std::vector<Source> sources;  // by net

  // The inputs of registers and memories, each with the name of one that it goes to.
  std::map<Net, std::string> ends;
};

// From Yosys' JSON of one module. Throws std::runtime_error for a cell that it does not know.
Netlist read_netlist(const std::filesystem::path& file);

}  // namespace weir::area
