// Turns the arguments of a collective into the one vector that the switches combine.
#pragma once

#include <optional>

#include "driver/abi/descriptors.hpp"
#include "driver/provider/fi_ext_weir.h"

namespace weir::provider {

// What the switches do with an element of a collective.
struct Element {
  hw::Operator op;
  hw::ElementType type;
  std::size_t bytes;
};

// Empty for what the switches cannot do.
std::optional<hw::Collective> kind_of(fi_collective_op collective);
std::optional<Element> element_of(const hw::Configuration& switches, hw::Collective kind, fi_op op,
                                  fi_datatype datatype);

// One member's call.
struct Call {
  hw::Collective kind;
  fi_addr_t group;
  std::uint64_t flags;
  void* context;
  const void* buffer = nullptr;
  void* result = nullptr;
  std::size_t count = 0;
  fi_datatype datatype = FI_VOID;
  fi_op op = FI_NOOP;
  std::optional<fi_addr_t> root;
  const std::size_t* counts = nullptr;  // one for each member, in place of `count`
};

// Indices in the group. The root is 0 if there is none.
struct Seat {
  std::size_t members, self, root;
};

// The parts have the caller's addresses. One that the member does not use is all zeros.
struct Layout {
  hw::Signature signature;
  abi::Part gives, takes;
};

Layout lay_out(const Call& call, const Element& element, const Seat& seat);

}  // namespace weir::provider
