// Included before Verilated code. Verilator copies wide values a word at a time; with the size known, the
// compiler can use vectors.
#pragma once

#include <verilated.h>

#include <cstring>

template <int Bits>
inline WDataOutP copy_wide(WDataOutP to, WDataInP from) {
  VlWide<VL_WORDS_I(Bits)> value;
  std::memcpy(&value, from, sizeof value);
  std::memcpy(to, &value, sizeof value);
  return to;
}

#define VL_ASSIGN_W(bits, to, from) copy_wide<bits>(to, from)
