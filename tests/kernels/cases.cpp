#include "tests/kernels/cases.hpp"

#include <algorithm>
#include <cstring>
#include <sstream>

#include "tests/support/reduction_reference.hpp"

namespace weir::test {

std::vector<Operation> all_operations() {
  std::vector<Operation> operations;
  for (std::size_t op = 0; op < hw::operator_names.size(); ++op) {
    for (std::size_t type = 0; type < hw::element_type_names.size(); ++type) {
      const Operation next{static_cast<hw::Operator>(op), static_cast<hw::ElementType>(type)};
      if (next.op == hw::Operator::bit_or || hw::is_defined(next.op, next.type)) operations.push_back(next);
    }
  }
  return operations;
}

Case::Case(Operation what, const std::vector<Operands>& elements)
    : operation(what),
      element_bytes(hw::element_bytes(what.op, what.type)),
      left(elements.size() * element_bytes),
      right(left.size()),
      expected(left.size()) {
  const std::size_t size = hw::size_of(what.type);
  const auto put = [&](std::byte* to, std::uint64_t value, std::uint64_t index) {
    std::memcpy(to, &value, size);
    if (hw::is_located(what.op)) std::memcpy(to + size, &index, size);
  };
  for (std::size_t i = 0; i < elements.size(); ++i) {
    put(&left[i * element_bytes], elements[i].left, elements[i].left_index);
    put(&right[i * element_bytes], elements[i].right, elements[i].right_index);
  }
  reduce(what.op, what.type, left, right, expected);
}

std::string Case::fault_in(std::span<const std::byte> result) const {
  const auto wrong = std::ranges::mismatch(result, expected).in1;
  if (wrong == result.end()) return "";
  const std::size_t element = (wrong - result.begin()) / element_bytes;
  const auto show = [&](std::span<const std::byte> vector) {
    std::string digits = "0x";
    for (std::size_t byte = element_bytes; byte-- > 0;) {
      const auto value = std::to_integer<unsigned>(vector[element * element_bytes + byte]);
      for (const unsigned digit : {value / 16, value % 16}) digits += "0123456789abcdef"[digit];
    }
    return digits;
  };
  std::ostringstream fault;
  fault << name(operation.op) << " of " << name(operation.type) << ", element " << element << " of "
        << result.size() / element_bytes << ": " << show(left) << " and " << show(right) << " gave "
        << show(result) << ", not " << show(expected);
  return fault.str();
}

Case drawn_case(Operation operation, std::size_t elements) {
  std::mt19937_64 random(elements);
  std::vector<Operands> drawn(elements);
  for (Operands& operands : drawn) operands = draw_operands(operation.type, random);
  return {operation, drawn};
}

Case crossed_case(Operation operation, const std::vector<std::uint64_t>& lefts,
                  const std::vector<std::uint64_t>& rights) {
  std::mt19937_64 random(1);
  std::vector<Operands> elements;
  elements.reserve(lefts.size() * rights.size());
  for (const std::uint64_t left : lefts) {
    for (const std::uint64_t right : rights) {
      Operands operands = hw::is_located(operation.op) ? draw_operands(operation.type, random) : Operands{};
      operands.left = left;
      operands.right = right;
      elements.push_back(operands);
    }
  }
  return {operation, elements};
}

}  // namespace weir::test
