// Forced into the code that constructs a Verilated switch. Verilator would write zeros over its 20 MB of
// RAMs; the pages of untouched_memory.cpp are zero already, and cost nothing until a packet reaches them.
#pragma once

#include <verilated.h>

#define VL_ZERO_RESET_W(bits, words) static_cast<void>(0)

// Where tests power a switch up with random state, payloads are spared.
#define VL_RAND_RESET_W(bits, words) ((bits) < 256 ? static_cast<void>(VL_RAND_RESET_W(bits, words)) : void())
