// An endpoint's name on the fabric: its rank, and above that its number in the process.
#pragma once

#include <optional>

#include "driver/abi/descriptors.hpp"

namespace weir::provider {

using Name = std::uint32_t;

constexpr Name name_of(Rank rank, unsigned endpoint) { return rank | endpoint << 16; }
constexpr Rank rank_in(Name name) { return name & 0xffff; }
constexpr unsigned endpoint_in(Name name) { return name >> 16; }

constexpr bool exists(Name name, Rank ranks) {
  return rank_in(name) < ranks && endpoint_in(name) < abi::max_endpoints;
}

// Callers keep names in byte arrays, with no alignment.
Name read_name(const void* names, std::size_t index = 0);

// Copies as much of a name as fits in `*length` bytes, and sets that to the whole size. False if it was cut.
bool write_name(Name name, void* bytes, std::size_t* length);

// fi_av_straddr.
const char* print_name(Name name, char* text, std::size_t* length);

// A node is `weir://RANK[:ENDPOINT]`. All ranks run on this machine, so a name of that, or null, stands for
// the first endpoint of `local`.
std::optional<Name> resolve(const char* node, Rank local);

}  // namespace weir::provider
