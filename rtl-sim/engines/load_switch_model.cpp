#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

#include "rtl-sim/design/design.hpp"
#include "rtl-sim/engines/switch_engine.hpp"

namespace weir::sim {

const SwitchModel& load_switch_model(const hw::Configuration& configuration, const std::string& file) {
  const std::string library = file.empty() ? fmt::format("libweir-rtl-{}.so", configuration.name)
                                           : std::filesystem::absolute(file).string();
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) throw std::invalid_argument(fmt::format("cannot load the switch: {}", dlerror()));
  const auto* model = static_cast<const SwitchModel*>(dlsym(handle, "weir_switch_model"));
  if (model == nullptr)
    throw std::invalid_argument(fmt::format("switch.model: {} is not a Weir switch", library));
  if (!design::is_same_hardware({*model->configuration}, {configuration})) {
    throw std::invalid_argument(
        fmt::format("switch.model: {} is a `{}` switch, but switch.configuration is `{}`", library,
                    model->configuration->name, configuration.name));
  }
  return *model;
}

}  // namespace weir::sim
