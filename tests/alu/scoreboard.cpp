#include "tests/alu/scoreboard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "tests/support/reduction_reference.hpp"

namespace weir::test {

Scoreboard::Scoreboard() { idle(1, true); }

void Scoreboard::issue(Operation operation, std::size_t count,
                       const std::function<Operands(std::size_t)>& operands) {
  const unsigned size = hw::size_of(operation.type);
  const unsigned stride = hw::element_bytes(operation.op, operation.type);
  for (std::size_t element = 0; element < count;) {
    Issued flit{operation, std::vector<std::byte>(flit_bytes_), std::vector<std::byte>(flit_bytes_)};
    for (std::size_t at = 0; at < flit_bytes_; at += stride) {
      const Operands next = operands(element++);
      std::memcpy(&flit.left[at], &next.left, size);
      std::memcpy(&flit.right[at], &next.right, size);
      std::memcpy(flit.left.data() + at + size, &next.left_index, stride - size);
      std::memcpy(flit.right.data() + at + size, &next.right_index, stride - size);
    }
    advance({.valid = true, .operation = operation, .left = flit.left, .right = flit.right}, flit);
  }
}

void Scoreboard::idle(unsigned cycles, bool reset) {
  std::vector<std::byte> bytes(2 * flit_bytes_);
  for (unsigned cycle = 0; cycle < cycles; ++cycle) {
    std::ranges::generate(bytes, [&] { return static_cast<std::byte>(noise_()); });
    const Operation any{static_cast<hw::Operator>(noise_() % 16),
                        static_cast<hw::ElementType>(noise_() % 16)};
    if (reset) in_flight_.clear();
    advance({reset, false, any, std::span(bytes).first(flit_bytes_), std::span(bytes).last(flit_bytes_)}, {});
  }
}

std::size_t Scoreboard::drain() {
  idle(latency - 1);
  return compared_;
}

void Scoreboard::advance(const AluInputs& inputs, std::optional<Issued> issued) {
  const std::span<const std::byte> result = cycle_(inputs);
  in_flight_.push_back(std::move(issued));
  if (in_flight_.size() < latency) return;
  const std::optional<Issued> due = std::move(in_flight_.front());
  in_flight_.pop_front();
  if (due) compare(*due, result);
}

void Scoreboard::compare(const Issued& issued, std::span<const std::byte> result) {
  const auto [op, type] = issued.operation;
  const unsigned stride = hw::element_bytes(op, type);
  std::vector<std::byte> expected(flit_bytes_);
  reduce(op, type, issued.left, issued.right, expected);
  compared_ += flit_bytes_ / stride;
  const std::size_t wrong = std::ranges::mismatch(expected, result).in1 - expected.begin();
  if (wrong == flit_bytes_) return;
  const auto hex = [&](std::span<const std::byte> flit) {
    const auto element = flit.subspan(wrong - wrong % stride, stride);
    return fmt::format("{:02x}", fmt::join(element.rbegin(), element.rend(), ""));
  };
  throw std::runtime_error(fmt::format("element {}: the {} {} of {} and {} is {}, not {}", wrong / stride,
                                       name(type), name(op), hex(issued.left), hex(issued.right),
                                       hex(expected), hex(result)));
}

}  // namespace weir::test
