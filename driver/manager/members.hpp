#pragma once

#include <memory>
#include <vector>

#include "driver/abi/units.hpp"

namespace weir::manager {

// The ranks of a group, in its order. Copies share the list, so a large group costs each member little.
class Members {
 public:
  Members() = default;
  Members(std::vector<Rank> ranks) : ranks_(std::make_shared<const std::vector<Rank>>(std::move(ranks))) {}
  Members(std::initializer_list<Rank> ranks) : Members(std::vector(ranks)) {}

  [[nodiscard]] const std::vector<Rank>& ranks() const { return *ranks_; }

  bool operator<(const Members& other) const { return ranks_ != other.ranks_ && *ranks_ < *other.ranks_; }

 private:
  std::shared_ptr<const std::vector<Rank>> ranks_;
};

}  // namespace weir::manager
