// minloc and maxloc. A pair takes two lanes: the value, then a 32-bit index and any padding. The least index
// breaks a tie, and the result's padding is zero.
#if defined(WEIR_KERNELS_LOCATED) == defined(HWY_TARGET_TOGGLE)
#ifdef WEIR_KERNELS_LOCATED
#undef WEIR_KERNELS_LOCATED
#else
#define WEIR_KERNELS_LOCATED
#endif

#include <limits>

#include "host-lib/kernels/loop-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace weir::host::HWY_NAMESPACE {

// Extreme is the minimum or the maximum of the values.
template <class Extreme>
struct Located {
  using D = typename Extreme::D;
  using V = hn::Vec<D>;

  static HWY_INLINE V index(V extreme, V value_a, V index_a, V value_b, V index_b) {
    const V least =
        hn::BitCast(D(), hn::Min(candidate(extreme, value_a, index_a), candidate(extreme, value_b, index_b)));
    return hn::BitCast(D(), hn::ShiftRight<padding_bits>(hn::BitCast(hn::RebindToUnsigned<D>(), least)));
  }

#if HWY_TARGET != HWY_SCALAR
  static HWY_INLINE V of(V a, V b) {
    const V value_a = hn::DupEven(a), value_b = hn::DupEven(b);
    const V extreme = Extreme::of(value_a, value_b);
    return hn::OddEven(index(extreme, value_a, a, value_b, b), extreme);
  }
#endif

 private:
  using Signed = hn::RebindToSigned<D>;
  static constexpr int padding_bits = 8 * sizeof(hn::TFromD<D>) - 32;

  // The index in the lane's top bits, or a number that no index exceeds if its value lost.
  static HWY_INLINE hn::Vec<Signed> candidate(V extreme, V value, V index) {
    return hn::IfThenElse(hn::RebindMask(Signed(), Extreme::is_chosen(value, extreme)),
                          hn::ShiftLeft<padding_bits>(hn::BitCast(Signed(), index)),
                          hn::Set(Signed(), std::numeric_limits<hn::TFromD<Signed>>::max()));
  }
};

template <class Extreme>
void reduce_pairs(const std::byte* left, const std::byte* right, std::byte* result, std::size_t bytes) {
#if HWY_TARGET == HWY_SCALAR
  // Here a vector has one lane, and cannot hold a pair.
  const typename Extreme::D d;
  constexpr std::size_t lane = sizeof(hn::TFromD<decltype(d)>);
  for (std::size_t at = 0; at + 2 * lane <= bytes; at += 2 * lane) {
    const auto a = load(d, left + at), b = load(d, right + at), extreme = Extreme::of(a, b);
    const auto index =
        Located<Extreme>::index(extreme, a, load(d, left + at + lane), b, load(d, right + at + lane));
    store(extreme, d, result + at);
    store(index, d, result + at + lane);
  }
#else
  reduce_lanes<Located<Extreme>>(left, right, result, bytes);
#endif
}

}  // namespace weir::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
