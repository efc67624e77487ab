// A reduction of a custom operator's values, as one of its partials. Whatever path the call then takes, only
// the final result is rounded.
#pragma once

#include <memory>

#include "mpich-netmod/netmod/call.hpp"
#include "mpich-netmod/netmod/custom_operator.hpp"

namespace weir::netmod {

class Widening {
 public:
  // Null for a call that needs none. Throws if the datatype does not suit the operator.
  static std::unique_ptr<Widening> of(const weir_call& arguments);

  Widening(const weir_call& arguments, const CustomOperator& custom);

  // The call that runs in place of the program's.
  [[nodiscard]] const weir_call& arguments() const { return wide_; }

  // Before each run, and after each that ends without error. Both are charged as copies of the partials.
  void widen();
  void narrow() const;

 private:
  Call call_;
  const host::Twin& twin_;
  weir_call wide_;
  std::vector<std::byte> given_, taken_;
};

}  // namespace weir::netmod
