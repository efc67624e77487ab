// The environment in which ranks start.
#pragma once

#include <map>
#include <string>

namespace weir::launch {

using Environment = std::map<std::string, std::string>;

// The launcher's own, then what points MPI and libfabric at Weir, then `additions`. The driver is always
// preloaded.
Environment rank_environment(const Environment& additions);

}  // namespace weir::launch
