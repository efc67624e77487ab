#include "rtl-sim/platform/platform_json.hpp"

#include <nlohmann/json.hpp>

#include "rtl-sim/platform/settings.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::platform {

using Json = nlohmann::ordered_json;

Json as_json(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json as_json(const Platform& platform) {
  Json all{{"format", format}};
  for (const Key& key : keys()) {
    const std::size_t dot = key.name.find('.');
    all[key.name.substr(0, dot)][key.name.substr(dot + 1)] = as_json(key.field.get(platform));
  }
  return all;
}

Settings read_json(const std::string& document, const std::filesystem::path& file) {
  Json all;
  try {
    all = Json::parse(document, [&](int depth, Json::parse_event_t, Json&) {
      if (depth > 16) refuse("{}: nested too deeply for a platform", file.string());
      return true;
    });
  } catch (const Json::exception& error) {
    refuse("{}: {}", file.string(), error.what());
  }
  const Json& sections = all.contains("platform") ? all["platform"] : all;
  if (!sections.is_object()) refuse("{}: a platform in JSON is an object", file.string());

  Settings settings;
  const auto add = [&](const std::string& key, const Json& value) {
    // A summary has this whether or not it was asked for, and must not hide a later edit of the RTL.
    if (all.contains("platform") && key == "run.engine" && value == "fast") return;
    settings.push_back(
        {key, value.is_string() ? value.get<std::string>() : value.dump(), file, file.parent_path()});
  };
  for (const auto& section : sections.items()) {
    if (!section.value().is_object()) {
      add(section.key(), section.value());
      continue;
    }
    for (const auto& member : section.value().items())
      add(section.key() + "." + member.key(), member.value());
  }
  return settings;
}

}  // namespace weir::platform
