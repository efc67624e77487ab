#include "rtl-sim/nic/dma.hpp"

#include <algorithm>

namespace weir::sim {
namespace {

constexpr std::uint64_t piece_bytes = 32 << 10;

}  // namespace

void DmaReader::read(std::span<std::byte> into) {
  while (!into.empty()) {
    if (used_ == piece_.size()) {
      piece_.resize(std::min(unread_, piece_bytes));
      faulted_ = faulted_ || !host_->read(address_, piece_);
      if (faulted_) std::ranges::fill(piece_, std::byte{});
      address_ += piece_.size();
      unread_ -= piece_.size();
      used_ = 0;
    }
    const std::size_t count = std::min(into.size(), piece_.size() - used_);
    std::copy_n(piece_.data() + used_, count, into.data());
    used_ += count;
    into = into.subspan(count);
  }
}

void DmaWriter::write(Bytes bytes) {
  if (piece_.empty()) piece_.reserve(std::min(unwritten_, piece_bytes));
  piece_.insert(piece_.end(), bytes.begin(), bytes.end());
  unwritten_ -= bytes.size();
  if (address_ == 0 || (piece_.size() < piece_bytes && unwritten_ != 0)) return;
  faulted_ = faulted_ || !host_->write(address_, piece_);
  address_ += piece_.size();
  piece_.clear();
}

}  // namespace weir::sim
