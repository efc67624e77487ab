#include "rtl-sim/platform/resolve.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "rtl-sim/design/twin.hpp"
#include "rtl-sim/platform/file_text.hpp"
#include "rtl-sim/platform/keys.hpp"
#include "rtl-sim/platform/presets.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/settings.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::platform {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_file_bytes = 4 << 20;

Words preset_names() {
  Words names;
  for (const Preset& preset : presets()) names.push_back(preset.name);
  return names;
}

class Builder {
 public:
  void assign(const std::string& assignment, const std::string& origin) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
      refuse("{}: '{}' is not KEY=VALUE, as in link.latency=200ns", origin, assignment);
    }
    apply({assignment.substr(0, equals), assignment.substr(equals + 1), origin});
  }

  void start_from(std::string_view name) {
    const Preset& preset = presets()[choose(name, preset_names())];
    for (const std::string& assignment : preset.assignments) {
      assign(assignment, fmt::format("preset {}", preset.name));
    }
  }

  void load(const fs::path& file) {
    const auto read = lower_case(file.extension().string()) == ".json" ? read_json : read_toml;
    std::map<std::string, Setting> seen;
    const Settings settings = read(sim::read_text(file, "--platform", max_file_bytes), file);
    if (settings.empty())
      refuse("{}: is empty; the least that a platform file says is format = 1", file.string());
    for (const Setting& setting : settings) {
      const auto [earlier, is_new] = seen.emplace(lower_case(setting.key), setting);
      if (!is_new) refuse("{}: {} is already set at {}", setting.origin, setting.key, earlier->second.origin);
    }
    if (const auto version = seen.extract("format");
        version && trimmed(version.mapped().text) != std::to_string(format)) {
      refuse("{}: format '{}' is not known; this Weir reads format {}", version.mapped().origin,
             version.mapped().text, format);
    }
    if (const auto preset = seen.extract("preset")) {
      reading(preset.mapped().origin + ": preset", [&] { start_from(preset.mapped().text); });
    }
    for (const Setting& setting : settings) {
      if (seen.contains(lower_case(setting.key))) apply(setting);
    }
  }

  void impose(std::string_view mode) {
    platform_.sharp.in_force = true;
    for (const SharpPreset& preset : sharp_presets()) {
      if (preset.name != mode) continue;
      for (const Setting& setting : read_toml(std::string(preset.toml), preset.name)) {
        if (setting.key != "format") apply(setting);
      }
    }
  }

  // Rules wait until here, so that keys can be given in any order.
  Platform finish() {
    check_rules();
    follow_edits();
    return platform_;
  }

 private:
  void check_rules() {
    for (const Key& key : keys()) {
      const std::string fault = key.rule.fault ? key.rule.fault(platform_, key.field.get(platform_)) : "";
      if (fault.empty()) continue;
      const auto origin = origins_.try_emplace(key.name, "the default").first;
      refuse("{}: {}: '{}' {}", origin->second, key.name, key.text(platform_), fault);
    }
  }

  // The fast engine knows nothing of a user's changes to the RTL.
  void follow_edits() {
    if (platform_.run.engine != Engine::fast) return;
    static const std::vector<std::string> edited = design::edited_rtl();
    if (edited.empty()) return;
    std::string outcome = "but the fast engine, which was asked for, ignores that; --engine rtl does not";
    if (!origins_.contains("run.engine")) {
      try {
        platform_.run.engine = Engine::rtl;
        check_rules();
        outcome = "so the engine is rtl; --engine fast would ignore the change";
      } catch (const std::invalid_argument& error) {
        platform_.run.engine = Engine::fast;
        outcome = fmt::format("but the fast engine runs and ignores that, as rtl cannot ({})", error.what());
      }
    }
    if (static std::string said; std::exchange(said, outcome) != outcome)
      fmt::print(stderr, "weir: {} changed, {}\n", listed({edited.begin(), edited.end()}), outcome);
  }

  void apply(const Setting& setting) {
    reading(setting.origin, [&] {
      const Key& key = find_key(setting.key);
      reading(key.name, [&] { key.field.set(platform_, trimmed(setting.text), setting.folder); });
      origins_[key.name] = setting.origin;
    });
  }

  Platform platform_;
  std::map<std::string_view, std::string> origins_;
};

}  // namespace

Platform resolve(const std::string& base, const std::vector<std::string>& assignments,
                 std::string_view sharp) {
  Builder builder;
  // A folder does not hide a preset: `--platform tiny --out tiny` must work twice.
  const bool is_preset = std::ranges::count(preset_names(), base) > 0;
  if (!is_preset && fs::exists(base)) {
    builder.load(base);
  } else {
    reading("--platform names no file and no preset", [&] { builder.start_from(base); });
  }
  if (!sharp.empty()) builder.impose(sharp);
  for (const std::string& assignment : assignments) builder.assign(assignment, "--set");
  return builder.finish();
}

double link_rate(const Platform& platform) {
  return platform.shape().flit_bits / 8.0 / seconds(platform.switches.cycle);
}

}  // namespace weir::platform
