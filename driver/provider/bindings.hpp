// What an endpoint has been bound to. Once it is enabled, there are addresses.
#pragma once

#include "driver/provider/address_vector.hpp"
#include "driver/provider/completion.hpp"

namespace weir::provider {

struct Bindings {
  std::uint8_t endpoint = 0;  // its number in the process
  std::optional<Use<AddressVector>> vector;
  Direction transmit, receive;

  [[nodiscard]] const AddressVector& addresses() const { return **vector; }
};

}  // namespace weir::provider
