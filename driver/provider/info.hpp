// What the provider offers, and whether that meets a caller's hints.
#pragma once

#include <rdma/fabric.h>

#include <cstdint>

namespace weir::provider {

// Of the provider, its fabric and its domain.
inline constexpr const char* provider_name = "weir";

// Flags that ask of a transmit what the provider cannot do.
inline constexpr std::uint64_t unsupported_flags = FI_FENCE | FI_TRIGGER | FI_MULTICAST | FI_COMMIT_COMPLETE;

bool satisfies(const fi_info& hints);

// The capabilities that a request for `wanted` gets.
std::uint64_t granted(std::uint64_t wanted);

// The arguments of fi_getinfo. Each may be null.
struct Inquiry {
  const char *node, *service;
  std::uint64_t flags;
  const fi_info* hints;
};

// Null if it cannot be met. The caller frees it with fi_freeinfo.
fi_info* describe(const Inquiry& inquiry);

}  // namespace weir::provider
