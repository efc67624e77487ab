// What is owed to a rank that sends, whichever way its messages go: its open offers, and room in its queue.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <unordered_map>
#include <utility>

#include "driver/abi/descriptors.hpp"

namespace weir::sim {

constexpr std::uint64_t offer_key(Rank peer, std::uint32_t offer) {
  return std::uint64_t{peer} << 32 | offer;
}

constexpr abi::Status status_of(bool faulted) { return faulted ? abi::Status::fault : abi::Status::ok; }

constexpr abi::Done done(abi::Cookie cookie, bool faulted) { return {cookie, status_of(faulted), 0}; }

class Ledger {
 public:
  // Returns its number.
  std::uint32_t open(const abi::Offer& offer) {
    offers_.emplace(offer_key(offer.peer, next_offer_), offer);
    return next_offer_++;
  }

  // A number for anything else that a peer is to answer.
  std::uint32_t take_number() { return next_offer_++; }

  void withdraw(Rank peer, std::uint32_t number) { offers_.erase(offer_key(peer, number)); }

  abi::Offer close(Rank self, Rank peer, std::uint32_t number, std::uint64_t length) {
    const auto node = offers_.extract(offer_key(peer, number));
    if (node.empty() || length > node.mapped().length)
      throw std::invalid_argument(fmt::format("rank {} fetched what rank {} had not offered", peer, self));
    return node.mapped();
  }

  // A Send has left.
  std::optional<abi::Drained> drain(std::size_t inline_bytes) {
    drained_ += abi::send_queue_cost(inline_bytes);
    if (drained_ < abi::send_queue_bytes / 4) return std::nullopt;
    return abi::Drained{std::exchange(drained_, 0)};
  }

 private:
  std::uint64_t drained_ = 0;
  std::uint32_t next_offer_ = 0;
  std::unordered_map<std::uint64_t, abi::Offer> offers_;
};

}  // namespace weir::sim
