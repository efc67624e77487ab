#include "driver/provider/name.hpp"

#include <unistd.h>

#include <charconv>
#include <climits>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "driver/provider/entry.hpp"

namespace weir::provider {
namespace {

bool is_this_machine(std::string_view node) {
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), host.size() - 1);
  return node == "localhost" || node == "127.0.0.1" || node == "::1" || node == host.data();
}

std::optional<std::uint16_t> number_in(std::string_view text) {
  std::uint16_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

Name read_name(const void* names, std::size_t index) {
  Name name = 0;
  std::memcpy(&name, static_cast<const std::byte*>(names) + index * sizeof name, sizeof name);
  return name;
}

bool write_name(Name name, void* bytes, std::size_t* length) {
  require(length != nullptr, FI_EINVAL, "the length is null");
  const std::size_t room = bytes != nullptr ? std::min(*length, sizeof name) : 0;
  if (room > 0) std::memcpy(bytes, &name, room);
  *length = sizeof name;
  return room == sizeof name;
}

const char* print_name(Name name, char* text, std::size_t* length) {
  const std::size_t room = text != nullptr ? *length : 0;
  *length = 1 + (endpoint_in(name) == 0
                     ? std::snprintf(text, room, "weir://%u", name)
                     : std::snprintf(text, room, "weir://%u:%u", rank_in(name), endpoint_in(name)));
  return text;
}

std::optional<Name> resolve(const char* node, Rank local) {
  if (node == nullptr || is_this_machine(node)) return local;
  constexpr std::string_view scheme = "weir://";
  std::string_view text = node;
  if (!text.starts_with(scheme)) return std::nullopt;
  text.remove_prefix(scheme.size());
  const std::size_t colon = text.find(':');
  const auto rank = number_in(text.substr(0, colon));
  const auto endpoint = number_in(colon == std::string_view::npos ? "0" : text.substr(colon + 1));
  if (!rank || !endpoint) return std::nullopt;
  return name_of(*rank, *endpoint);
}

}  // namespace weir::provider
