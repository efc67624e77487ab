// The operations on floats. Every NaN that they give is the canonical one: positive, quiet, with no payload.
#if defined(WEIR_KERNELS_FLOATS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEIR_KERNELS_FLOATS
#undef WEIR_KERNELS_FLOATS
#else
#define WEIR_KERNELS_FLOATS
#endif

#include <cstdint>
#include <limits>

#include "host-lib/kernels/loop-inl.hpp"
#include "hw/configuration.hpp"

HWY_BEFORE_NAMESPACE();
namespace weir::host::HWY_NAMESPACE {

// IEEE 754-2019's minimum and maximum: a NaN wins, and -0 is below +0. It compares bit patterns as integers,
// so it serves all four formats and no floating-point mode affects it.
template <hw::Operator op, hw::ElementType type>
struct FloatExtreme {
  using Bits = hwy::SignedFromSize<hw::size_of(type)>;
  using D = hn::ScalableTag<Bits>;
  using V = hn::Vec<D>;

  static HWY_INLINE V of(V a, V b) {
    const D d;
    const hn::RebindToUnsigned<D> du;
    // Of two floats, these are the most positive if either is positive, and the most negative if either is
    // negative. Otherwise the answer is the one nearer zero.
    const V positive = hn::Max(a, b);
    const V negative = hn::BitCast(d, hn::Max(hn::BitCast(du, a), hn::BitCast(du, b)));
    const V nearer = hn::Min(a, b);
    const V extreme = op == hw::Operator::min ? hn::IfThenElse(negative < hn::Zero(d), negative, nearer)
                                              : hn::IfThenElse(positive < hn::Zero(d), nearer, positive);
    return hn::IfThenElse(hn::Max(positive, magnitude(negative)) > hn::Set(d, infinity), hn::Set(d, nan),
                          extreme);
  }

  // Where `operand` is what of() chose, or ties with it. All NaNs tie.
  static HWY_INLINE hn::Mask<D> is_chosen(V operand, V extreme) {
    return hn::Or(operand == extreme, magnitude(operand) > hn::Set(D(), infinity));
  }

 private:
  static constexpr int fraction_bits = type == hw::ElementType::float16    ? 10
                                       : type == hw::ElementType::bfloat16 ? 7
                                       : type == hw::ElementType::float32  ? 23
                                                                           : 52;
  static constexpr Bits all_but_sign = std::numeric_limits<Bits>::max();
  static constexpr Bits infinity = all_but_sign >> fraction_bits << fraction_bits;
  static constexpr Bits nan = infinity | Bits{1} << (fraction_bits - 1);

  static HWY_INLINE V magnitude(V value) { return value & hn::Set(D(), all_but_sign); }
};

// Sum or product of float or double. Needs the default floating-point modes.
template <hw::Operator op, typename Float>
struct FloatArithmetic {
  using D = hn::ScalableTag<Float>;
  using V = hn::Vec<D>;

  static HWY_INLINE V of(V a, V b) {
    const V value = op == hw::Operator::sum ? a + b : a * b;
    return hn::IfThenElse(hn::IsNaN(value), hn::Set(D(), std::numeric_limits<Float>::quiet_NaN()), value);
  }
};

}  // namespace weir::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
