// What MPI says that a collective does, cell by cell. It shares no code with the algorithms.
#pragma once

#include "tests/host-lib/checker.hpp"

namespace weir::test {

// The members from `first` to `last`, each with the cell at `place` of what it gives.
struct Wanted {
  int first = 0, last = -1, place = 0;  // with no members, the cell may hold anything
};

struct Role {
  host::Problem problem;
  int given = 0;     // cells
  int given_at = 0;  // in the output, if it is in place or a broadcast
  bool gives_in_output = false;
  std::vector<Wanted> wanted;
};

Role role_of(const Case& checked, int member);

}  // namespace weir::test
