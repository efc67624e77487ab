// What a call's end says: which of its operations its time belongs to, and what free collectives would save.
#pragma once

#include "cli/profile/operation.hpp"

namespace weir::profile {

struct Ending {
  const Function& function;
  const abi::Call& call;
  Picoseconds time;
  std::span<Operation*> finished;  // the operations that the call has waited for
};

// Has the finished operations spend the call's time, and reorders them. Returns the part that was waiting.
Picoseconds share_time(const Ending& ending);

struct Gains {
  Picoseconds own;      // of this rank, when the call began
  Picoseconds largest;  // of any rank so far
  bool has_collectives_under_way;
};

// The rank's gain after the call. Where the notes leave a doubt, it takes the larger.
Picoseconds gain_after(const Ending& ending, const Gains& before);

}  // namespace weir::profile
