#include "mpich-netmod/netmod/packed.hpp"

#include <cstring>

#include "driver/clock/rank.h"

namespace weir::netmod {
namespace {

template <class Value>
struct Pair {
  Value value;
  std::int32_t index;
};

// Field by field, so that the program's padding is neither read nor written.
template <class Own, class Wide>
void convert_each(void* program, std::byte* network, MPI_Aint count, bool inward) {
  auto* own = static_cast<Pair<Own>*>(program);
  for (MPI_Aint i = 0; i < count; ++i, network += sizeof(Pair<Wide>)) {
    Pair<Wide> wide;
    if (inward) {
      Own value;
      std::memcpy(&value, &own[i].value, sizeof value);
      std::memset(&wide, 0, sizeof wide);
      wide.value = value;
      wide.index = own[i].index;
      std::memcpy(network, &wide, sizeof wide);
    } else {
      std::memcpy(&wide, network, sizeof wide);
      const auto value = static_cast<Own>(wide.value);
      std::memcpy(&own[i].value, &value, sizeof value);
      own[i].index = wide.index;
    }
  }
}

}  // namespace

Packed::Packed(const Layout& layout, Packing packing) : packing_(packing), size_(layout.bytes()) {
  if (size_ == 0) return;
  const bool has_one_type = layout.types.empty();
  layout_ = has_one_type ? layout.merged() : layout;
  const weir_type type = has_one_type ? mpich->type(layout_.type) : weir_type{};
  if (packing == Packing::bytes && layout_.blocks == 1 && type.contiguous) {
    data_ = reinterpret_cast<std::byte*>(reinterpret_cast<std::intptr_t>(layout_.buffer) + type.true_lb);
    return;
  }
  if (packing != Packing::bytes) size_ = layout_.count * type.extent;
  copy_ = std::make_unique_for_overwrite<std::byte[]>(size_);
  data_ = copy_.get();
}

void Packed::convert(bool inward) const {
  if (!copy_) return;
  if (packing_ == Packing::bytes) return convert_blocks(inward);
  convert_pairs(inward);
}

void Packed::convert_blocks(bool inward) const {
  std::byte* next = data_;
  for (int index = 0; index < layout_.blocks; ++index) {
    if (layout_.count_in(index) == 0) continue;
    const Layout block = layout_.block(index);
    const auto bytes = static_cast<MPI_Aint>(block.bytes());
    check(inward
              ? mpich->copy(block.buffer, block.count, block.type, next, bytes, MPI_BYTE)
              : mpich->copy(next, bytes, MPI_BYTE, const_cast<void*>(block.buffer), block.count, block.type));
    next += bytes;
  }
}

void Packed::convert_pairs(bool inward) const {
  const auto each = packing_ == Packing::short_pairs ? convert_each<std::int16_t, std::int32_t>
                                                     : convert_each<std::int64_t, std::int64_t>;
  each(const_cast<void*>(layout_.buffer), data_, layout_.count, inward);
  weir_rank_charge_copy(layout_.bytes(), 0);
}

}  // namespace weir::netmod
