// A platform as JSON, in the shape of a platform file.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "rtl-sim/platform/keys.hpp"

namespace weir::platform {

nlohmann::ordered_json as_json(const Value& value);

// Every key. resolve() loads it again, alone or as the member "platform" of a larger document.
nlohmann::ordered_json as_json(const Platform& platform);

}  // namespace weir::platform
