// Proves one collective's schedules right, by running them on symbols.
//
// Each schedule is first shown to be free of races: two steps that touch the same cell, one of them to write
// it, are ordered. Each message has its own peer and tag. So every order of execution computes the same, and
// one run stands for all. That run uses the real executor and the least forgiving network, in which no send
// ends before its receive has begun.
#pragma once

#include <functional>
#include <string>

#include "host-lib/method.hpp"

namespace weir::test {

struct Case {
  host::Collective collective;
  host::Placement placement;
  host::Method method;
  int cells = 1;  // of the vector, or of a block; uneven blocks have up to so many
  int root = 0;
  bool ordered = false, in_place = false, uneven = false;
};

inline constexpr host::Size cell_bytes = 4;

// Lets a test spoil a member's schedule.
using Spoil = std::function<void(int member, host::Schedule&)>;

// What is wrong, with the case; empty if nothing is.
std::string fault_in(const Case& checked, const Spoil& spoil = {});

}  // namespace weir::test
