// What each rank of `provider_ranks` does. A scenario throws if anything is wrong.
#pragma once

#include <stdexcept>

#include "tests/provider/session.hpp"

namespace weir::test {

inline void check(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("wrong: " + what);
}

void exchange_messages(Session& session);
void flood(Session& session);
void time_out(Session& session);

void access_memory(Session& session);

void run_collectives(Session& session);
void run_uneven_collectives(Session& session);
void run_arithmetic(Session& session);
void disagree(Session& session);
void fill_the_table(Session& session);

}  // namespace weir::test
