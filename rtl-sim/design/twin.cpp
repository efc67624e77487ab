#include "rtl-sim/design/twin.hpp"

#include <fmt/core.h>

#include "rtl-sim/design/cache.hpp"
#include "rtl-sim/design/rtl.hpp"
#include "rtl-sim/platform/folders.hpp"

namespace weir::design {

std::vector<std::string> edited_rtl() {
  const std::string record = contents(data_folder() / "rtl-sim/engines/fast/twin.sha1");
  const std::filesystem::path folder = canonical(data_folder() / "hw");
  std::vector<std::filesystem::path> files = rtl_files({hw::configurations.front()});
  for (const std::string& name : shipped_operators())
    files.push_back(folder / "operators" / name / (name + ".sv"));
  std::vector<std::string> edited;
  for (const std::filesystem::path& file : files) {
    const std::string name = "hw/" + file.lexically_relative(folder).string();
    std::string text = contents(file);
    std::erase(text, '\r');  // which a checkout may add
    if (record.find(fmt::format("{}  {}", digest(text), name)) == std::string::npos) edited.push_back(name);
  }
  return edited;
}

}  // namespace weir::design
