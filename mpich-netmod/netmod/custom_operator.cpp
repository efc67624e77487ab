#include "mpich-netmod/netmod/custom_operator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "mpich-netmod/netmod/arithmetic.hpp"

namespace weir::netmod {
namespace {

std::optional<hw::ElementType> value_type(const operators::TwinTable& twin) {
  if (twin.value_bytes == 0) return std::nullopt;
  const std::string name = fmt::format("{}{}",
                                       twin.value_is_float    ? "float"
                                       : twin.value_is_signed ? "int"
                                                              : "uint",
                                       8 * twin.value_bytes);
  return static_cast<hw::ElementType>(std::ranges::find(hw::element_type_names, name) -
                                      hw::element_type_names.begin());
}

}  // namespace

// Beside values, a predefined type of a lane's size is a mistake: a complex number is no double-double.
bool CustomOperator::takes_as_values(MPI_Datatype type) const {
  const operators::TwinTable& table = twin.table();
  const std::optional<hw::ElementType> value = value_type(table);
  if (value && scalar_of(type) == value) return true;

  const weir_type layout = mpich->type(type);
  const bool takes_lanes = table.partial_bytes == table.lane_bytes;
  const bool is_lane = layout.contiguous && layout.true_lb == 0 &&
                       layout.size == static_cast<MPI_Aint>(table.lane_bytes) &&
                       !(value && is_predefined(type));
  if (type == partial || (takes_lanes && is_lane)) return false;

  const std::string values = value ? fmt::format("{} values", hw::name(*value)) : "";
  const std::string lanes =
      fmt::format("{} datatype of {} bytes with no gaps", value ? ", or a derived" : "a", table.lane_bytes);
  fail(MPI_ERR_TYPE, fmt::format("the operator {} takes {}{}", name, values, takes_lanes ? lanes : ""));
}

const CustomOperator* find_custom(MPI_Op op) {
  const auto found = std::ranges::find(bound_operators, op, &CustomOperator::op);
  return found == bound_operators.end() ? nullptr : &*found;
}

// `weir run` lists them a line each: the name, a space, and the twin's library.
CustomOperator load_custom(const std::string& name) {
  const char* const text = std::getenv("WEIR_OPERATORS");
  std::istringstream list(text != nullptr ? text : "");
  std::string each, library, known;
  for (unsigned place = 0; list >> each >> std::ws && std::getline(list, library); ++place) {
    if (each == name) return {name, place, host::Twin(library)};
    known += (known.empty() ? "" : ", ") + each;
  }
  fail(MPI_ERR_OP,
       fmt::format("there is no operator '{:.48}': name its folder in the switch's custom_operators "
                   "or with --operator. This run has {}",
                   name, known));
}

void release_custom_operators() {
  for (const CustomOperator& each : bound_operators) {
    mpich->hold_op(each.op, false);
    mpich->hold_type(each.partial, false);
  }
  bound_operators.clear();
}

}  // namespace weir::netmod
