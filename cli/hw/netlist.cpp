#include "cli/hw/netlist.hpp"

#include <nlohmann/json.hpp>

#include "rtl-sim/design/cache.hpp"

namespace weir::area {
namespace {

using Json = nlohmann::json;

enum class Timing : std::uint8_t {
  lut,
  beside_luts,  // combinational, but no LUT
  carry,        // the same, and no output depends on a higher bit
  lut_memory,   // written on the clock, and read through one LUT
  clocked,
};

struct Primitive {
  Timing timing;
  Resource resource = luts;
  unsigned count = 0;
};

const Primitive& primitive(const std::string& type) {
  using enum Timing;
  static const std::vector<std::pair<std::vector<std::string>, Primitive>> table{
      {{"LUT1", "LUT2", "LUT3", "LUT4", "LUT5", "LUT6", "INV"}, {lut, luts, 1}},
      {{"FDRE", "FDSE", "FDCE", "FDPE"}, {clocked, flip_flops, 1}},
      {{"MUXF7", "MUXF8", "MUXF9"}, {beside_luts}},
      {{"CARRY4", "CARRY8"}, {carry}},
      {{"SRL16E", "SRLC32E", "RAM32X1S", "RAM64X1S"}, {lut_memory, luts, 1}},
      {{"RAM32X1D", "RAM64X1D", "RAM128X1S"}, {lut_memory, luts, 2}},
      {{"RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"}, {lut_memory, luts, 4}},
      {{"RAM32M16", "RAM64M8", "RAM256X1D", "RAM512X1S", "RAM32X16DR8", "RAM64X8SW"}, {lut_memory, luts, 8}},
      {{"DSP48E2"}, {beside_luts, dsps, 1}},  // Yosys puts no register into one
      {{"RAMB18E2"}, {clocked, half_block_rams, 1}},
      {{"RAMB36E2"}, {clocked, half_block_rams, 2}},
      {{"URAM288"}, {clocked, ultra_rams, 1}},
      {{"$scopeinfo"}, {beside_luts}},
  };
  for (const auto& [types, found] : table) {
    if (std::ranges::count(types, type) > 0) return found;
  }
  throw std::runtime_error("Yosys made a cell whose area is not known: " + type);
}

bool feeds(Timing timing, const std::string& input, std::size_t from, const std::string& output,
           std::size_t to) {
  if (timing == Timing::carry) return from <= to;
  if (timing != Timing::lut_memory) return timing != Timing::clocked;
  if (output == "DPO") return input.starts_with("DPRA");
  if (output.size() == 3 && output.starts_with("DO")) return input == std::string("ADDR") + output.back();
  return input.starts_with('A');
}

class Reader {
 public:
  explicit Reader(const Json& module) {
    for (const auto& [name, net] : module.at("netnames").items()) {
      if (net.at("hide_name") == 1) continue;
      for (const Net each : nets(net.at("bits"))) netlist.sources[each].name = name;
    }
    for (const auto& [name, port] : module.at("ports").items()) {
      if (port.at("direction") == "output") {
        netlist.outputs[name] = nets(port.at("bits"));
      } else {
        add_port(name, nets(port.at("bits")), Netlist::Source::own);
      }
    }
    for (const auto& [name, cell] : module.at("cells").items()) add_cell(name, cell);
  }

  Netlist netlist;

 private:
  std::vector<Net> nets(const Json& bits) {
    std::vector<Net> all;
    for (const Json& bit : bits) {
      all.push_back(bit.is_number() ? bit.get<Net>() : 0);
      if (all.back() >= netlist.sources.size()) netlist.sources.resize(all.back() + 1);
    }
    return all;
  }

  void add_port(const std::string& name, const std::vector<Net>& bits, int box) {
    for (std::size_t bit = 0; bit < bits.size(); ++bit) {
      Netlist::Source& source = netlist.sources[bits[bit]];
      std::tie(source.port, source.bit, source.box) = std::tie(name, bit, box);
    }
  }

  void add_cell(const std::string& name, const Json& cell) {
    Pins inputs, outputs;
    for (const auto& [pin, bits] : cell.at("connections").items())
      (cell.at("port_directions").at(pin) == "output" ? outputs : inputs)[pin] = nets(bits);
    const std::string type = cell.at("type");
    if (type.starts_with("weir_")) {
      for (const auto& [pin, bits] : outputs) add_port(pin, bits, static_cast<int>(netlist.boxes.size()));
      netlist.boxes.push_back({name, type, std::move(inputs)});
      return;
    }

    const Primitive& kind = primitive(type);
    netlist.resources.counts.at(kind.resource) += kind.count;
    for (const auto& [pin, bits] : outputs) {
      for (std::size_t bit = 0; bit < bits.size(); ++bit) add_logic(kind.timing, inputs, pin, bit, bits[bit]);
    }
    if (kind.timing != Timing::clocked && kind.timing != Timing::lut_memory) return;
    const std::string stored =
        kind.resource == flip_flops ? netlist.sources[outputs.at("Q").at(0)].name : name;
    for (const auto& [pin, bits] : inputs) {
      for (const Net net : bits) netlist.ends.emplace(net, stored);
    }
  }

  void add_logic(Timing timing, const Pins& inputs, const std::string& output, std::size_t to, Net net) {
    Netlist::Source& source = netlist.sources[net];
    source.is_lut = timing == Timing::lut || timing == Timing::lut_memory;
    for (const auto& [input, bits] : inputs) {
      for (std::size_t from = 0; from < bits.size(); ++from) {
        if (feeds(timing, input, from, output, to)) source.operands.push_back(bits[from]);
      }
    }
  }
};

}  // namespace

void Resources::add(const Resources& other, std::uint64_t times) {
  for (std::size_t i = 0; i < counts.size(); ++i) counts.at(i) += other.counts.at(i) * times;
}

Netlist read_netlist(const std::filesystem::path& file) {
  return Reader(Json::parse(design::contents(file)).at("modules").front()).netlist;
}

}  // namespace weir::area
