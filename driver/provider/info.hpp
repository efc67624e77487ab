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

// Null if the hints, which are optional, cannot be met. The caller frees it with fi_freeinfo.
fi_info* describe(const fi_info* hints);

}  // namespace weir::provider
