#include "cli/profile/text.hpp"

#include <nlohmann/json.hpp>

namespace weir::profile {

std::string as_utf8(std::string_view bytes) {
  const bool is_ascii = std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; });
  return is_ascii ? std::string(bytes) : nlohmann::json::parse(json_string(bytes)).get<std::string>();
}

std::string json_string(std::string_view bytes) {
  return nlohmann::json(bytes).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace weir::profile
