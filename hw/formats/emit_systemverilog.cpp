#include <fmt/format.h>

#include <algorithm>

#include "hw/formats/description.hpp"

namespace weir::formats {
namespace {

std::string enum_text(const Enum& type, int width) {
  std::vector<std::string> values;
  for (const std::string& value : type.values) values.push_back(camel_case(type.prefix + "_" + value));
  return fmt::format("  typedef enum logic [{}:0] {{{}}} {}_e;\n", width - 1, fmt::join(values, ", "),
                     type.name);
}

std::string field_type(const Description& description, const Field& field,
                       const Configuration& configuration) {
  if (field.sizing == "type") return field.argument + (description.find_enum(field.argument) ? "_e" : "_t");
  if (field.sizing == "bits" && field.argument == "1") return "logic";
  return fmt::format("logic [{}:0]", description.width(field, configuration) - 1);
}

std::string custom_parameters(const Description& description, const Configuration& configuration) {
  std::uint64_t bits = 0, latencies = 0;
  unsigned longest = 0;
  for (std::size_t place = 0; place < configuration.custom.size(); ++place) {
    const CustomOperator& custom = configuration.custom[place];
    bits |= std::uint64_t{custom.bits} << 16 * place;
    latencies |= std::uint64_t{custom.latency} << 16 * place;
    longest = std::max(longest, custom.latency);
  }
  return fmt::format(
      "  // Custom operators take the codes that follow those of operator_e.\n"
      "  localparam int unsigned FirstCustomOperator = {};\n  localparam int unsigned CustomOperators = {};\n"
      "  localparam logic [3:0][15:0] CustomBits = 64'h{:x};\n"
      "  localparam logic [3:0][15:0] CustomLatencies = 64'h{:x};\n"
      "  localparam int unsigned MostCustomLatency = {};\n\n",
      description.find_enum("operator")->values.size(), configuration.custom.size(), bits, latencies,
      longest);
}

// Only generated text can name a user's modules.
std::string custom_lane(const Configuration& configuration) {
  if (configuration.custom.empty()) return "";
  std::string out =
      "\n// One lane of the custom operator at this place.\n/* verilator lint_off DECLFILENAME */\n"
      "module weir_custom_lane #(parameter int unsigned Place = 0, Bits = 8) (\n"
      "    input logic clk_i, valid_i,\n    input logic [Bits-1:0] left_i, right_i,\n"
      "    output logic [Bits-1:0] result_o\n);\n";
  for (std::size_t place = 0; place < configuration.custom.size(); ++place) {
    out += fmt::format("  if (Place == {0}) begin : g_{1}\n    {1} u_operator (.*);\n  end\n", place,
                       configuration.custom[place].module);
  }
  return out + "endmodule\n";
}

}  // namespace

std::string systemverilog_struct(const Description& description, const Struct& type,
                                 const Configuration& configuration) {
  const std::string opening =
      fmt::format("\n{}  typedef struct packed {{\n", type.doc.empty() ? "" : "  // " + type.doc + "\n");
  std::string members;  // the first of a packed struct is the most significant
  for (const Field& field : type.fields) {
    members.insert(0, fmt::format("    {} {};{}\n", field_type(description, field, configuration), field.name,
                                  field.doc.empty() ? "" : "  // " + field.doc));
  }
  return opening + members + fmt::format("  }} {}_t;\n", type.name);
}

std::string systemverilog_package(const Description& description, const Configuration& configuration) {
  std::string out = "package weir_pkg;\n";
  for (const auto& [key, value] : configuration.parameters) {
    out += fmt::format("  localparam int unsigned {} = {};\n", camel_case(key), value);
  }
  out += fmt::format(
      "  // A bit for each operator_e and element_type_e that the ALUs compute.\n"
      "  localparam logic [15:0] Operators = 16'h{:x};\n  localparam logic [15:0] Types = 16'h{:x};\n\n",
      description.mask("operator", configuration.operators),
      description.mask("element_type", configuration.types));
  out += custom_parameters(description, configuration);
  for (const Enum& type : description.enums)
    out += enum_text(type, description.width(type.name, configuration));

  int widest_row = 0;
  for (const Struct& type : description.structs) {
    out += systemverilog_struct(description, type, configuration);
    if (type.name.ends_with("_row"))
      widest_row = std::max(widest_row, description.width(type.name, configuration));
  }
  return out + fmt::format("\n  localparam int unsigned RowBits = {};\nendpackage\n", widest_row) +
         custom_lane(configuration);
}

}  // namespace weir::formats
