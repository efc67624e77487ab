// The answers that some members of a group have had and others have yet to ask for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "driver/manager/protocol.hpp"

namespace weir::manager {

struct Decision {
  Holding holding;
  bool granted;  // the collective goes to the switches
  std::uint64_t ask_again_at;
};

class Decisions {
 public:
  // `owed` marks the members that may still ask for it.
  void record(std::uint64_t sequence, Decision decision, std::vector<bool> owed) {
    const auto count = static_cast<std::size_t>(std::ranges::count(owed, true));
    kept_.insert_or_assign(sequence, Kept{decision, std::move(owed), count});
  }

  [[nodiscard]] std::optional<Decision> find(std::uint64_t sequence) const {
    const auto found = kept_.find(sequence);
    return found == kept_.end() ? std::nullopt : std::optional(found->second.decision);
  }

  // The member will ask for nothing up to and including `sequence`.
  void pass(std::size_t member, std::uint64_t sequence) {
    for (auto each = kept_.begin(); each != kept_.end() && each->first <= sequence;) {
      Kept& kept = each->second;
      if (kept.owed[member]) --kept.owed_count;
      kept.owed[member] = false;
      each = kept.owed_count == 0 ? kept_.erase(each) : std::next(each);
    }
  }

  [[nodiscard]] bool owes_a_grant() const {
    return std::ranges::any_of(kept_, [](const auto& each) { return each.second.decision.granted; });
  }

 private:
  struct Kept {
    Decision decision;
    std::vector<bool> owed;
    std::size_t owed_count;
  };

  std::map<std::uint64_t, Kept> kept_;
};

}  // namespace weir::manager
