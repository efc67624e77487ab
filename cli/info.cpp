#include "cli/info.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/info_choice.hpp"
#include "cli/run_environment.hpp"
#include "rtl-sim/platform/platform_json.hpp"
#include "rtl-sim/platform/presets.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

struct InfoOptions {
  MachineOptions machine;
  ChoiceOptions choice;
  bool resolves = false;  // some of `machine` was given
  bool json = false;
  std::string_view file;  // to print
};

template <std::size_t Count>
Words built(const std::array<std::string_view, Count>& names, unsigned mask) {
  Words found;
  for (std::size_t i = 0; i < Count; ++i) {
    if ((mask >> i & 1) != 0) found.push_back(names[i]);
  }
  return found;
}

std::string shown(const platform::Key& key, const Platform& values) {
  const std::string text = key.text(values);
  return text.empty() ? "\"\"" : text;
}

void print_presets() {
  fmt::print("Presets, for --platform\n");
  for (const platform::Preset& preset : platform::presets()) {
    fmt::print("  {:16}{}\n", preset.name, preset.description);
    if (!preset.assignments.empty()) fmt::print("{:18}{}\n", "", fmt::join(preset.assignments, " "));
  }
}

std::string_view sharp_file(const std::string& mode) {
  Words names;
  for (const platform::SharpPreset& preset : platform::sharp_presets()) names.push_back(preset.name);
  return platform::sharp_presets()[choose(mode, names)].toml;
}

void print_configurations() {
  fmt::print("\nSwitch configurations, for switch.configuration\n");
  for (const hw::Configuration& each : hw::configurations) {
    fmt::print("  {:16}{} ports, {}-bit flits, {} packets, {} hosts, {} groups, {} windows a port\n",
               each.name, each.ports, each.flit_bits, readable_size(each.packet_bytes), each.hosts,
               each.groups, each.windows);
    fmt::print("{:18}{}\n", "", listed(built(hw::operator_names, each.operators)));
    fmt::print("{:18}{}\n", "", listed(built(hw::element_type_names, each.types)));
  }
}

void print_keys() {
  fmt::print("\nKeys, for --set and platform files\n");
  for (const platform::Key& key : platform::keys()) {
    fmt::print("  {:30}{}\n", key.name, key.meaning);
    fmt::print("{:32}{}: {}\n", "", key.field.unit, key.valid());
    fmt::print("{:32}default {} ({})\n", "", shown(key, Platform{}), key.source);
  }
}

void print_machine(const Machine& machine) {
  fmt::print("Network\n  {}\n\nKeys\n", machine.description());
  for (const platform::Key& key : platform::keys()) {
    const std::string value = shown(key, machine.platform), usual = shown(key, Platform{});
    fmt::print("  {:30}{:11} {}\n", key.name, value,
               value == usual ? fmt::format("default ({})", key.source) : "set; the default is " + usual);
  }
}

Json catalogue() {
  Json all{{"format", 1}, {"version", WEIR_VERSION}};
  for (const platform::Preset& preset : platform::presets()) {
    all["presets"].push_back(
        {{"name", preset.name}, {"description", preset.description}, {"sets", preset.assignments}});
  }
  for (const hw::Configuration& each : hw::configurations) {
    all["configurations"].push_back({{"name", each.name},
                                     {"ports", each.ports},
                                     {"flit_bits", each.flit_bits},
                                     {"packet_bytes", each.packet_bytes},
                                     {"hosts", each.hosts},
                                     {"groups", each.groups},
                                     {"windows", each.windows},
                                     {"operators", built(hw::operator_names, each.operators)},
                                     {"types", built(hw::element_type_names, each.types)}});
  }
  for (const platform::Key& key : platform::keys()) {
    all["keys"].push_back({{"name", key.name},
                           {"unit", key.field.unit},
                           {"default", platform::as_json(key.field.get(Platform{}))},
                           {"valid", key.valid()},
                           {"source", key.source},
                           {"meaning", key.meaning}});
  }
  return all;
}

int execute(const InfoOptions& options) {
  std::optional<Machine> machine;
  if (options.resolves) rules_of(machine.emplace(options.machine).platform);
  if (machine && options.choice.collective) {
    explain(options.choice, *machine, options.json);
  } else if (options.json) {
    Json all = catalogue();
    if (machine) all.update(machine->json());
    fmt::print("{}", json_text(all));
  } else if (machine) {
    print_machine(*machine);
  } else {
    print_presets();
    print_configurations();
    print_keys();
  }
  return 0;
}

}  // namespace

Action declare_info(Command& command) {
  const auto info = std::make_shared<InfoOptions>();
  command.footer(
      "Example:\n  weir info --platform dragonfly --set link.latency=200ns -n 256\n"
      "  weir info -n 128 --explain allreduce --size 64K");
  add_machine_options(command, info->machine, max_hosts);
  add_choice_options(command, info->choice);
  command.option("--print", "MODE", "Prints the limits of sharp1, sharp2 or sharp3 as a platform file",
                 [info](const auto& text) { info->file = sharp_file(text); });
  command.flag("--json", "Prints JSON in place of the text", info->json);
  return [info, &command] {
    if (!info->file.empty()) {
      if (command.options_given() > 1) refuse("--print takes no other option");
      fmt::print("{}", info->file);
      return 0;
    }
    check_choice_options(command, info->choice);
    info->resolves = command.options_given() > (info->json ? 1 : 0);
    return execute(*info);
  };
}

}  // namespace weir::cli
