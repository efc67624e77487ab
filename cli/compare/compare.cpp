#include "cli/compare/compare.hpp"

#include "rtl-sim/platform/words.hpp"

namespace weir::cli {

Action declare_compare(Command& /*command*/) {
  return []() -> int { refuse("'compare' is not built yet"); };
}

}  // namespace weir::cli
