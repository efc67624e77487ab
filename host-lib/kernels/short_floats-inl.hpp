// Sums and products of 16-bit floats, computed as floats.
//
// Rounding twice gives the bits of rounding once, as a float has at least two bits more than twice their
// precision. A product of bfloat16s that is inexact as a subnormal float is small enough to end as zero
// either way.
#if defined(WEIR_KERNELS_SHORT_FLOATS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEIR_KERNELS_SHORT_FLOATS
#undef WEIR_KERNELS_SHORT_FLOATS
#else
#define WEIR_KERNELS_SHORT_FLOATS
#endif

#include <cstdint>

#include "host-lib/kernels/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace weir::host::HWY_NAMESPACE {

using FloatTag = hn::ScalableTag<float>;
using WordTag = hn::RebindToSigned<FloatTag>;
using ShortTag = hn::Rebind<std::uint16_t, FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Words = hn::Vec<WordTag>;
using Shorts = hn::Vec<ShortTag>;

HWY_INLINE Words word(std::int32_t value) { return hn::Set(WordTag(), value); }
HWY_INLINE Floats constant(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Words bits_of(Floats value) { return hn::BitCast(WordTag(), value); }
HWY_INLINE Floats float_of(Words bits) { return hn::BitCast(FloatTag(), bits); }
HWY_INLINE Shorts high_half(Words bits) {
  return hn::BitCast(ShortTag(), hn::DemoteTo(hn::RebindToSigned<ShortTag>(), hn::ShiftRight<16>(bits)));
}
HWY_INLINE Words as_high_half(Shorts bits) { return hn::ShiftLeft<16>(hn::PromoteTo(WordTag(), bits)); }

// A format's narrow() rounds to nearest even, and is given no NaN but the canonical one.
struct Bfloat16 {
  static HWY_INLINE Floats widen(Shorts value) { return float_of(as_high_half(value)); }

  static HWY_INLINE Shorts narrow(Floats value) {
    const Words bits = bits_of(value);
    return high_half(bits + word(0x7fff) + (hn::ShiftRight<16>(bits) & word(1)));
  }
};

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
struct Float16 {
  using Tag = hn::Rebind<hwy::float16_t, FloatTag>;

  static HWY_INLINE Floats widen(Shorts value) {
    return hn::PromoteTo(FloatTag(), hn::BitCast(Tag(), value));
  }
  static HWY_INLINE Shorts narrow(Floats value) {
    return hn::BitCast(ShortTag(), hn::DemoteTo(Tag(), value));
  }
};
#else
// Where the CPU has no conversion, Highway's truncates and knows no infinity.
// A float16's exponent and fraction, put in the low end of a float's, read as 2^-112 of its value.
struct Float16 {
  static constexpr std::int32_t exponent_field = 0x7f800000;

  static HWY_INLINE Floats widen(Shorts value) {
    const Floats high = float_of(as_high_half(value));
    const Floats scaled = float_of(hn::ShiftRight<3>(bits_of(hn::Abs(high)))) * constant(0x1p112F);
    const Floats not_finite = hn::IfThenElseZero(scaled >= constant(0x1p16F), float_of(word(exponent_field)));
    return hn::CopySignToAbs(scaled | not_finite, high);
  }

  static HWY_INLINE Shorts narrow(Floats value) {
    const Floats magnitude = hn::Min(hn::Abs(value), constant(0x1p16F));
    // The floats just above `anchor` are as far apart as the float16s near `magnitude`, so the sum rounds.
    const Floats binade = hn::Max(magnitude & float_of(word(exponent_field)), constant(0x1p-14F));
    const Floats anchor = binade * constant(0x1p13F);
    const Floats rounded = (magnitude + anchor) - anchor;
    const Floats high = float_of(hn::ShiftLeft<3>(bits_of(rounded * constant(0x1p-112F))));
    const Floats nan = float_of(word(0x7e00 << 16));
    return high_half(bits_of(hn::IfThenElse(hn::IsNaN(value), nan, hn::CopySignToAbs(high, value))));
  }
};
#endif

template <hw::Operator op, class Format>
struct ShortFloatArithmetic {
  using D = ShortTag;

  static HWY_INLINE Shorts of(Shorts a, Shorts b) {
    return Format::narrow(FloatArithmetic<op, float>::of(Format::widen(a), Format::widen(b)));
  }
};

}  // namespace weir::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
