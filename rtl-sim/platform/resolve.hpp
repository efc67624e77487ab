// From --platform and --set to a platform that is safe to simulate.
#pragma once

#include <string>
#include <vector>

#include "rtl-sim/platform/platform.hpp"

namespace weir::platform {

// `base` is a preset, a TOML file or a JSON file. Each of `assignments` is KEY=VALUE, and later ones win.
// `sharp` is a SHArP-like mode, if any. Its preset beats `base`, and the assignments beat both.
// Throws std::invalid_argument with a message that names the key, where it was set and what is valid.
Platform resolve(const std::string& base, const std::vector<std::string>& assignments = {},
                 std::string_view sharp = {});

// In bytes a second.
double link_rate(const Platform& platform);

}  // namespace weir::platform
