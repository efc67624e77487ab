// Makes a shared library of the twin that the compiler is given with -include. docs/operators.md says what a
// twin must define.
#include <cstring>
#include <type_traits>

#include "twin_table.hpp"

namespace weir::operators {
namespace {

using Lane = ::Twin::Lane;

template <class Object>
Object load(const std::byte* array, std::size_t index) {
  static_assert(std::is_trivially_copyable_v<Object>, "a twin's Lane and Partial must be plain data");
  Object object;
  std::memcpy(&object, array + index * sizeof object, sizeof object);
  return object;
}

template <class Object>
void store(std::byte* array, std::size_t index, const Object& object) {
  std::memcpy(array + index * sizeof object, &object, sizeof object);
}

void combine(const std::byte* left, const std::byte* right, std::byte* result, std::size_t bytes) {
  for (std::size_t lane = 0; lane < bytes / sizeof(Lane); ++lane) {
    store<Lane>(result, lane, ::Twin::combine(load<Lane>(left, lane), load<Lane>(right, lane)));
  }
}

template <class Operator>
void widen(const std::byte* values, std::size_t vectors, std::size_t count, std::byte* partials) {
  for (std::size_t index = 0; index < count; ++index) {
    typename Operator::Partial partial{};
    for (std::size_t vector = 0; vector < vectors; ++vector) {
      Operator::add(partial, load<typename Operator::Value>(values, vector * count + index));
    }
    store(partials, index, partial);
  }
}

template <class Operator>
void narrow(const std::byte* partials, std::size_t count, std::byte* values) {
  for (std::size_t index = 0; index < count; ++index) {
    auto partial = load<typename Operator::Partial>(partials, index);
    store<typename Operator::Value>(values, index, Operator::finish(partial));
  }
}

template <class Operator>
constexpr TwinTable tabulate() {
  if constexpr (requires { typename Operator::Value; }) {
    using Value = typename Operator::Value;
    using Partial = typename Operator::Partial;
    static_assert(std::is_arithmetic_v<Value> && sizeof(Value) <= 8,
                  "a twin's Value must be an integer, a float or a double");
    static_assert(sizeof(Partial) % sizeof(Lane) == 0, "a twin's Partial must be a whole number of lanes");
    return {sizeof(Lane),
            combine,
            sizeof(Partial),
            sizeof(Value),
            std::is_floating_point_v<Value>,
            std::is_signed_v<Value>,
            widen<Operator>,
            narrow<Operator>};
  } else {
    return {sizeof(Lane), combine, sizeof(Lane)};
  }
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const TwinTable weir_twin_1 = tabulate<::Twin>();

}  // namespace weir::operators
