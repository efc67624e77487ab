// The kernels, compiled once for each of a few instruction sets.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "hw/configuration.hpp"

namespace weir::host {

using Kernel = void (*)(const std::byte* left, const std::byte* right, std::byte* result, std::size_t bytes);

// By operator, then type. Null where the operation is not defined.
using KernelTable = std::array<std::array<Kernel, hw::element_type_names.size()>, hw::operator_names.size()>;

inline Kernel find_kernel(const KernelTable& kernels, hw::Operator op, hw::ElementType type) {
  return kernels.at(static_cast<std::size_t>(op)).at(static_cast<std::size_t>(type));
}

struct Target {
  std::string_view name;
  const KernelTable* kernels;
};

// Those that this CPU can run, fastest first. The last is portable.
std::vector<Target> supported_targets();

}  // namespace weir::host
