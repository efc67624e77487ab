// The C++ twin of a custom operator (docs/operators.md), loaded from its shared library.
#pragma once

#include <string>

#include "hw/operators/twin_table.hpp"

namespace weir::host {

// It runs in IEEE 754's default modes, whatever the caller's are. The library is never unloaded.
class Twin {
 public:
  // Throws std::invalid_argument.
  explicit Twin(const std::string& library);

  [[nodiscard]] const operators::TwinTable& table() const { return *table_; }
  [[nodiscard]] bool has_values() const { return table_->value_bytes != 0; }

  // As in the table.
  void combine(const std::byte* left, const std::byte* right, std::byte* result, std::size_t bytes) const;
  void widen(const void* values, std::size_t vectors, std::size_t count, std::byte* partials) const;
  void narrow(const std::byte* partials, std::size_t count, void* values) const;

 private:
  const operators::TwinTable* table_;
};

}  // namespace weir::host
