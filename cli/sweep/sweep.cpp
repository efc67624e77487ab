#include "cli/sweep/sweep.hpp"

#include "rtl-sim/platform/words.hpp"

namespace weir::cli {

Action declare_sweep(Command& /*command*/) {
  return []() -> int { refuse("'sweep' is not built yet"); };
}

}  // namespace weir::cli
