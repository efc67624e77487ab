// Highway includes this file again for each target.
#include "host-lib/kernels/targets.hpp"

#include <type_traits>
#include <utility>

#include "host-lib/kernels/float_modes.hpp"

// Each target costs compile time. These leave AVX-512, AVX2 and the compiler's baseline.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host-lib/kernels/targets.cpp"
#include <hwy/foreach_target.h>

#include "host-lib/kernels/floats-inl.hpp"
#include "host-lib/kernels/integers-inl.hpp"
#include "host-lib/kernels/located-inl.hpp"
#include "host-lib/kernels/short_floats-inl.hpp"

namespace weir::host::HWY_NAMESPACE {
namespace {

using enum hw::ElementType;
using enum hw::Operator;

template <hw::ElementType type>
using Unsigned = hwy::UnsignedFromSize<hw::size_of(type)>;

template <hw::ElementType type>
using Integer = std::conditional_t<type == int8 || type == int16 || type == int32 || type == int64,
                                   hwy::SignedFromSize<hw::size_of(type)>, Unsigned<type>>;

template <hw::Operator op, hw::ElementType type>
using Extreme =
    std::conditional_t<hw::is_float(type), FloatExtreme<op, type>, IntegerOperation<op, Integer<type>>>;

template <hw::Operator op, hw::ElementType type>
using Arithmetic =
    std::conditional_t<hw::size_of(type) == 2,
                       ShortFloatArithmetic<op, std::conditional_t<type == float16, Float16, Bfloat16>>,
                       FloatArithmetic<op, std::conditional_t<type == float32, float, double>>>;

template <hw::Operator op, hw::ElementType type>
constexpr Kernel kernel_of() {
  if constexpr (op != bit_or && !hw::is_defined(op, type)) {
    return nullptr;
  } else if constexpr (op == bit_and || op == bit_or || op == bit_xor) {
    return reduce_lanes<IntegerOperation<op, std::uint8_t>>;
  } else if constexpr (hw::is_located(op)) {
    return reduce_pairs<Extreme<op == minloc ? min : max, type>>;
  } else if constexpr (op == min || op == max) {
    return reduce_lanes<Extreme<op, type>>;
  } else if constexpr (hw::is_float(type)) {
    return in_default_modes<reduce_lanes<Arithmetic<op, type>>>;
  } else {
    return reduce_lanes<IntegerOperation<op, Unsigned<type>>>;
  }
}

template <hw::Operator op, std::size_t... types>
constexpr KernelTable::value_type row_of(std::index_sequence<types...> /*unused*/) {
  return {kernel_of<op, static_cast<hw::ElementType>(types)>()...};
}

template <std::size_t... ops>
constexpr KernelTable tabulate(std::index_sequence<ops...> /*unused*/) {
  return {
      row_of<static_cast<hw::Operator>(ops)>(std::make_index_sequence<hw::element_type_names.size()>())...};
}

constexpr KernelTable kernels = tabulate(std::make_index_sequence<hw::operator_names.size()>());

}  // namespace
}  // namespace weir::host::HWY_NAMESPACE

#if HWY_ONCE
namespace weir::host {

// Asks the compiler's runtime and not Highway's: libhwy.so times the CPU's clock as it loads, which would
// cost every process milliseconds.
std::vector<Target> supported_targets() {
  std::vector<Target> targets;
#if HWY_ARCH_X86
  __builtin_cpu_init();
  // Every CPU that has these has F16C too.
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (has_avx512) targets.push_back({"avx512", HWY_CHOOSE_AVX3(kernels)});
  if (has_avx2) targets.push_back({"avx2", HWY_CHOOSE_AVX2(kernels)});
  // A target below the compiler's baseline is not built.
  std::erase_if(targets, [](const Target& target) { return target.kernels == nullptr; });
#endif
  targets.push_back({"baseline", &HWY_STATIC_DISPATCH(kernels)});
  return targets;
}

}  // namespace weir::host
#endif
