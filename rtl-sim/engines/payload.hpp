// The bytes of a packet, shared by reference among all who hold it. The simulator has one thread.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

namespace weir::sim {

class Payload {
 public:
  Payload() = default;

  // Not initialised.
  explicit Payload(std::size_t bytes) : block_(new (::operator new(sizeof(Block) + bytes)) Block{1, bytes}) {}

  Payload(const Payload& other) : block_(other.block_) {
    if (block_ != nullptr) ++block_->holders;
  }

  Payload(Payload&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}

  Payload& operator=(Payload other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }

  ~Payload() {
    if (block_ != nullptr && --block_->holders == 0) release();
  }

  explicit operator bool() const { return block_ != nullptr; }
  [[nodiscard]] std::byte* data() const {
    return block_ == nullptr ? nullptr : reinterpret_cast<std::byte*>(block_ + 1);
  }
  [[nodiscard]] std::size_t size() const { return block_ == nullptr ? 0 : block_->size; }
  [[nodiscard]] bool is_shared() const { return block_->holders > 1; }

 private:
  struct alignas(std::max_align_t) Block {
    std::size_t holders, size;
  };

  [[gnu::noinline]] void release() { ::operator delete(block_); }

  Block* block_ = nullptr;
};

}  // namespace weir::sim
