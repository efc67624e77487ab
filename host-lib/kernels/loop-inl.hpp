// Applies an operation to whole buffers. An operation has a Highway tag D, and a function of(a, b) on its
// vectors.
#if defined(WEIR_KERNELS_LOOP) == defined(HWY_TARGET_TOGGLE)
#ifdef WEIR_KERNELS_LOOP
#undef WEIR_KERNELS_LOOP
#else
#define WEIR_KERNELS_LOOP
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace weir::host::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
HWY_INLINE hn::Vec<D> load(D d, const std::byte* from) {
  return hn::LoadU(d, reinterpret_cast<const hn::TFromD<D>*>(from));
}

template <class D>
HWY_INLINE void store(hn::Vec<D> vector, D d, std::byte* to) {
  hn::StoreU(vector, d, reinterpret_cast<hn::TFromD<D>*>(to));
}

template <class Operation>
HWY_INLINE void reduce_vector(const std::byte* left, const std::byte* right, std::byte* result) {
  const typename Operation::D d;
  store(Operation::of(load(d, left), load(d, right)), d, result);
}

// Less than a vector, touching nothing beyond it.
#if HWY_MEM_OPS_MIGHT_FAULT || HWY_TARGET == HWY_SCALAR
template <class Operation>
HWY_NOINLINE void reduce_part(const std::byte* left, const std::byte* right, std::byte* result,
                              std::size_t bytes) {
  std::array<std::byte, HWY_MAX_BYTES> a{}, b{};
  std::memcpy(a.data(), left, bytes);
  std::memcpy(b.data(), right, bytes);
  reduce_vector<Operation>(a.data(), b.data(), a.data());
  std::memcpy(result, a.data(), bytes);
}
#else
template <class Operation>
HWY_INLINE void reduce_part(const std::byte* left, const std::byte* right, std::byte* result,
                            std::size_t bytes) {
  using Lane = hn::TFromD<typename Operation::D>;
  const typename Operation::D d;
  const auto used = hn::FirstN(d, bytes / sizeof(Lane));
  const auto a = hn::MaskedLoad(used, d, reinterpret_cast<const Lane*>(left));
  const auto b = hn::MaskedLoad(used, d, reinterpret_cast<const Lane*>(right));
  hn::BlendedStore(Operation::of(a, b), used, d, reinterpret_cast<Lane*>(result));
}
#endif

template <class Operation>
void reduce_lanes(const std::byte* left, const std::byte* right, std::byte* result, std::size_t bytes) {
  using D = typename Operation::D;
  constexpr std::size_t step = hn::MaxLanes(D()) * sizeof(hn::TFromD<D>);
  const std::size_t whole = bytes - bytes % step;
  for (std::size_t at = 0; at < whole; at += step)
    reduce_vector<Operation>(left + at, right + at, result + at);
  if (whole != bytes) reduce_part<Operation>(left + whole, right + whole, result + whole, bytes - whole);
}

}  // namespace weir::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
