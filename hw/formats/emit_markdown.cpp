#include <fmt/format.h>

#include "hw/formats/board.hpp"

namespace weir::formats {
namespace {

std::string layout(const Struct& type, const std::vector<Leaf>& fields) {
  std::string out = fmt::format("\n### {}\n\n{}{}| Bits | Field | |\n|---|---|---|\n", type.name, type.doc,
                                type.doc.empty() ? "" : "\n\n");
  for (const Leaf& leaf : fields) {
    const std::string last = leaf.bits == 1 ? "" : fmt::format("{}:", leaf.first_bit + leaf.bits - 1);
    out += fmt::format("| {}{} | `{}` | {} |\n", last, leaf.first_bit, leaf.name, leaf.doc);
  }
  return out;
}

}  // namespace

std::string register_map(const Description& description, const Board& board,
                         const Configuration& configuration) {
  std::string out =
      "# Registers and formats\n\n## Registers\n\n"
      "Each has 32 bits, and is written whole. In one marked `clear`, writing a one clears that bit.\n"
      "Any other access gets SLVERR.\n\n| Offset | Name | Access | |\n|---|---|---|---|\n";
  for (const Register& each : board.registers)
    out += fmt::format("| {:#04x} | `{}` | {} | {} |\n", each.offset, each.name, each.access, each.doc);

  std::string rows, frames;
  for (const Struct& type : outer_structs(description, board))
    (type.name.ends_with("_row") ? rows : frames) += layout(type, leaves(description, type, configuration));
  out +=
      "\n## Rows\n\nTable NAME takes a NAME_row. `group` and `clear_slot` serve the whole switch, and\n"
      "each port has the other tables to itself. Tables cannot be read, and reset does not clear them.\n" +
      rows;
  out +=
      "\n## Frames\n\nA packet's first flit holds a link_header from bit 0, then the header of its kind,\n"
      "then zeros. Its payload follows, with byte 0 in bits 7:0 of the second flit.\n" +
      frames;

  out += "\n## Numbers\n\n| Of | Values |\n|---|---|\n";
  for (const Enum& type : enums_of(description, configuration)) {
    std::vector<std::string> values;
    for (const std::string& value : type.values)
      values.push_back(fmt::format("{} `{}`", values.size(), value));
    out += fmt::format("| {} | {} |\n", type.name, fmt::join(values, ", "));
  }
  return out;
}

}  // namespace weir::formats
