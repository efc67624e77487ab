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

// The limits of a mode of --collectives, as a platform file.
struct SharpPreset {
  std::string_view name, toml;
};

const std::vector<SharpPreset>& sharp_presets();

// The mode whose limits are the platform's own.
inline constexpr std::string_view own_sharp = "sharp";

}  // namespace weir::platform
