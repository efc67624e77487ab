#include "rtl-sim/design/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "hw/operators/codes.hpp"
#include "rtl-sim/design/rtl.hpp"

namespace weir::design {
namespace {

using Shape = hw::Configuration;

// A longer vector is worth a window.
constexpr unsigned most_own_bytes = 1024;

std::string range_fault(const Parameter& parameter, unsigned value) {
  if (value >= parameter.least && value <= parameter.most &&
      (!parameter.is_power_of_two || std::has_single_bit(value))) {
    return "";
  }
  return fmt::format("{} is {}, but the RTL takes {}{} to {}", parameter.name, value,
                     parameter.is_power_of_two ? "a power of two from " : "", parameter.least,
                     parameter.most);
}

}  // namespace

void Design::rename(std::string_view name) {
  static std::set<std::string, std::less<>> names;
  shape.name = *names.emplace(name).first;
}

void Design::set_custom(std::vector<CustomOperator> operators) {
  custom = std::move(operators);
  const unsigned first = 1U << static_cast<unsigned>(hw::custom_operator(0));
  shape.operators = shape.operators % first + first * ((1U << custom.size()) - 1);
}

std::span<const Parameter> parameters() {
  static constexpr std::array<Parameter, 12> table{{
      {"ports", &Shape::ports, 2, 32, false},
      {"uplinks", &Shape::uplinks, 0, 30, false},
      {"flit_bits", &Shape::flit_bits, 256, 2048, true},
      {"packet_bytes", &Shape::packet_bytes, 256, 4096, true},
      {"buffer_flits", &Shape::buffer_flits, 16, 32768, true},
      {"vcs", &Shape::vcs, 2, hw::max_vcs, false},
      {"hosts", &Shape::hosts, 2, 65536, false},
      {"groups", &Shape::groups, 1, 4096, false},
      {"group_slots", &Shape::group_slots, 1, 16, true},
      {"slot_bytes", &Shape::slot_bytes, 32, most_own_bytes, true},
      {"windows", &Shape::windows, 1, 32, false},
      {"window_slots", &Shape::window_slots, 2, 64, true},
  }};
  return table;
}

void derive(Shape& shape) {
  shape.packet_flits = (8 * shape.packet_bytes + shape.flit_bits - 1) / shape.flit_bits;
  shape.slot_flits = (8 * shape.slot_bytes + shape.flit_bits - 1) / shape.flit_bits;
  shape.child_ports = shape.ports - std::min(shape.uplinks, shape.ports);
  shape.taps = 2 * shape.ports;
  shape.levels = std::bit_width(shape.ports - 1);
}

std::string rtl_fault(const Shape& shape) {
  for (const Parameter& parameter : parameters()) {
    if (std::string fault = range_fault(parameter, shape.*parameter.member); !fault.empty()) return fault;
  }
  const unsigned flit_bytes = shape.flit_bits / 8, least_buffer = shape.vcs * (shape.packet_flits + 2) + 1;
  if (shape.child_ports < 2)
    return fmt::format("uplinks must be at most {}, to leave two ports", shape.ports - 2);
  if (shape.packet_flits < 4)
    return fmt::format("packet_bytes must be at least four flits, {}", 4 * flit_bytes);
  if (shape.slot_bytes < flit_bytes || shape.slot_bytes > shape.packet_bytes)
    return fmt::format("slot_bytes must be from a flit to a packet, {} to {}", flit_bytes,
                       shape.packet_bytes);
  if (shape.group_slots * shape.slot_bytes > most_own_bytes)
    return fmt::format("group_slots times slot_bytes must be at most {}", most_own_bytes);
  if (shape.group_slots > shape.window_slots) return "group_slots must be at most window_slots";
  if (shape.buffer_flits < least_buffer) {
    return fmt::format("buffer_flits must be at least {}, to hold a packet for each virtual channel",
                       std::bit_ceil(least_buffer));
  }
  if (const unsigned bits = header_bits(shape); bits > shape.flit_bits) {
    return fmt::format("a header of {} bits does not fit a flit; raise flit_bits, or lower hosts", bits);
  }
  return "";
}

std::string custom_fault(const Design& design) {
  for (const CustomOperator& custom : design.custom) {
    if (design.shape.flit_bits % custom.bits == 0) continue;
    return fmt::format("a flit of {} bits does not hold whole lanes of {}, which have {}",
                       design.shape.flit_bits, custom.name, custom.bits);
  }
  return "";
}

bool is_same_hardware(const Design& one, const Design& other) {
  const Shape &left = one.shape, &right = other.shape;
  return left.operators == right.operators && left.types == right.types && one.custom == other.custom &&
         std::ranges::all_of(parameters(),
                             [&](const Parameter& each) { return left.*each.member == right.*each.member; });
}

bool is_named(const Design& design) {
  const Shape* named = hw::find_configuration(design.shape.name);
  return named != nullptr && is_same_hardware(design, {*named});
}

}  // namespace weir::design
