// The twins that come with Weir.
#pragma once

#include "host-lib/kernels/twin.hpp"
#include "tests/support/files.hpp"

namespace weir::test {

inline host::Twin shipped_twin(const std::string& name) {
  return host::Twin(lib("libweir-twin-" + name + ".so"));
}

template <class Lane>
Lane combined(const host::Twin& twin, const Lane& left, const Lane& right) {
  Lane result;
  twin.combine(reinterpret_cast<const std::byte*>(&left), reinterpret_cast<const std::byte*>(&right),
               reinterpret_cast<std::byte*>(&result), sizeof result);
  return result;
}

}  // namespace weir::test
