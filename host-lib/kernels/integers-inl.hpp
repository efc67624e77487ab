// The operations on integers.
#if defined(WEIR_KERNELS_INTEGERS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEIR_KERNELS_INTEGERS
#undef WEIR_KERNELS_INTEGERS
#else
#define WEIR_KERNELS_INTEGERS
#endif

#include "host-lib/kernels/loop-inl.hpp"
#include "hw/configuration.hpp"

HWY_BEFORE_NAMESPACE();
namespace weir::host::HWY_NAMESPACE {

// Lane is unsigned, but for a signed minimum or maximum: no other result depends on the sign.
template <hw::Operator op, typename Lane>
struct IntegerOperation {
  using D = hn::ScalableTag<Lane>;
  using V = hn::Vec<D>;

  static HWY_INLINE V of(V a, V b) {
    using enum hw::Operator;
    if constexpr (op == sum) return a + b;
    if constexpr (op == product) return multiply(a, b);
    if constexpr (op == min) return hn::Min(a, b);
    if constexpr (op == max) return hn::Max(a, b);
    if constexpr (op == logical_and) return truth(hn::Min(a, b));
    if constexpr (op == logical_or) return truth(a | b);
    if constexpr (op == logical_xor) return truth(a) ^ truth(b);
    if constexpr (op == bit_and) return a & b;
    if constexpr (op == bit_or) return a | b;
    if constexpr (op == bit_xor) return a ^ b;
  }

  // Where `operand` is what a minimum or maximum chose, or ties with it.
  static HWY_INLINE hn::Mask<D> is_chosen(V operand, V extreme) { return operand == extreme; }

 private:
  static HWY_INLINE V truth(V value) { return hn::Min(value, hn::Set(D(), 1)); }

  static HWY_INLINE V multiply(V a, V b) {
    if constexpr (sizeof(Lane) == 1 && hn::MaxLanes(D()) > 1) {
      // No instruction multiplies bytes, so take the even and the odd ones in 16 bits.
      const hn::RepartitionToWide<D> wide;
      const auto x = hn::BitCast(wide, a), y = hn::BitCast(wide, b), low = hn::Set(wide, 0xff);
      return hn::BitCast(D(), hn::OrAnd(hn::ShiftRight<8>(x) * hn::AndNot(low, y), x * y, low));
    } else {
      return a * b;
    }
  }
};

}  // namespace weir::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
