// Platforms that have a name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weir::platform {

struct Preset {
  std::string_view name;
  std::string_view description;
  std::vector<std::string> assignments;  // KEY=VALUE
};

const std::vector<Preset>& presets();

}  // namespace weir::platform
