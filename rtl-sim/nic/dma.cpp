#include "rtl-sim/nic/dma.hpp"

#include <algorithm>

namespace weir::sim {
namespace {

constexpr std::uint64_t piece_bytes = 32 << 10;

}  // namespace

InlineBytes::InlineBytes(Bytes bytes, const hw::Configuration& shape) : length(bytes.size()) {
  if (bytes.empty()) return;
  const std::size_t size = padded_size(shape, length);
  padded = Payload(size);
  std::fill(std::copy(bytes.begin(), bytes.end(), padded.data()), padded.data() + size, std::byte{});
}

void DmaReader::refill() {
  filled_ = std::min(unread_, piece_bytes);
  if (!piece_) piece_ = Payload(filled_);
  faulted_ = faulted_ || !host_->read(address_, {piece_.data(), filled_});
  if (faulted_) std::fill_n(piece_.data(), filled_, std::byte{});
  address_ += filled_;
  unread_ -= filled_;
  used_ = 0;
}

Payload DmaReader::read(std::size_t size, std::size_t offset, std::size_t length) {
  if (is_blank_) {
    if (piece_.size() != size) std::fill_n((piece_ = Payload(size)).data(), size, std::byte{});
    return piece_;
  }
  // Inline bytes that fill a packet's flits by themselves are its payload already.
  if (host_ == nullptr && offset == 0 && length == filled_ && size == piece_.size()) return std::move(piece_);

  Payload payload(size);
  std::byte* into = std::fill_n(payload.data(), offset, std::byte{});
  while (length != 0) {
    if (used_ == filled_) refill();
    const std::size_t count = std::min<std::size_t>(length, filled_ - used_);
    into = std::copy_n(piece_.data() + used_, count, into);
    used_ += count;
    length -= count;
  }
  std::fill(into, payload.data() + size, std::byte{});
  return payload;
}

void DmaWriter::write(Bytes bytes) {
  if (is_blank_) return;
  if (piece_.empty()) piece_.reserve(std::min(unwritten_, piece_bytes));
  piece_.insert(piece_.end(), bytes.begin(), bytes.end());
  unwritten_ -= bytes.size();
  if (address_ == 0 || (piece_.size() < piece_bytes && unwritten_ != 0)) return;
  faulted_ = faulted_ || !host_->write(address_, piece_);
  address_ += piece_.size();
  piece_.clear();
}

}  // namespace weir::sim
