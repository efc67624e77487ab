// board.toml as the generator holds it, and what is generated for those who take a switch to a board.
#pragma once

#include <cstdint>

#include "hw/formats/description.hpp"

namespace weir::formats {

struct Register {
  std::string name, access, doc;
  unsigned offset;
};

struct Board {
  std::map<std::string, std::uint32_t> constants;
  std::vector<Register> registers;  // by offset
  std::vector<Struct> structs;
};

Board read_board(const std::string& file);

// A field that is no struct. Those of inner structs have dotted names.
struct Leaf {
  std::string name, doc;
  int first_bit, bits;
};

std::vector<Leaf> leaves(const Description& description, const Struct& type,
                         const Configuration& configuration);

// The board's structs, and those of the description that are part of no other.
std::vector<Struct> outer_structs(const Description& description, const Board& board);

// The description's, with the configuration's custom operators after the others.
std::vector<Enum> enums_of(const Description& description, const Configuration& configuration);

// For each struct, a C++ function that lists the values of its leaves.
std::string cpp_leaf_values(const Description& description);

std::string systemverilog_board_package(const Board& board);
std::string c_header(const Description& description, const Board& board, const Configuration& configuration);
std::string register_map(const Description& description, const Board& board,
                         const Configuration& configuration);

}  // namespace weir::formats
