#include "cli/hw/show.hpp"

#include <memory>

#include "cli/hw/hw.hpp"

namespace weir::cli {

Action declare_show(Command& command) {
  const auto chosen = std::make_shared<design::Design>();
  command.footer(
      "Example:\n  weir hw show tiny > mine.toml\n  weir run -n 8 --set switch.configuration=mine.toml "
      "./app");
  add_design_argument(command, *chosen);
  return [chosen] {
    std::fputs(design::as_file(*chosen).c_str(), stdout);
    return 0;
  };
}

}  // namespace weir::cli
