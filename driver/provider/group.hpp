// One member's view of a group: who is in it, and which of its collectives are known to fail.
#pragma once

#include <vector>

#include "driver/abi/descriptors.hpp"

namespace weir::provider {

class Group {
 public:
  Group(const std::vector<Rank>& members, Rank self);

  [[nodiscard]] abi::GroupHandle handle() const { return handle_; }
  [[nodiscard]] std::size_t size() const { return seats_.size(); }
  [[nodiscard]] std::size_t self() const { return self_; }
  [[nodiscard]] std::size_t index_of(Rank member) const;

  std::uint64_t take_sequence() { return next_sequence_++; }

  // What the NIC is certain to answer, or `ok` if it has to be asked.
  [[nodiscard]] abi::Status foreseen(std::uint64_t sequence, bool needs_window) const;
  void learn(const abi::Done& done);

 private:
  abi::GroupHandle handle_;
  std::vector<std::pair<std::uint16_t, std::uint16_t>> seats_;  // rank and index, sorted
  std::size_t self_;
  std::uint64_t next_sequence_ = 0, no_entry_until_ = 0, no_window_until_ = 0;
  bool broken_ = false;
};

}  // namespace weir::provider
