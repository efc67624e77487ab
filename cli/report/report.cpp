#include "cli/report/report.hpp"

#include "rtl-sim/platform/words.hpp"

namespace weir::cli {

Action declare_report(Command& /*command*/) {
  return []() -> int { refuse("'report' is not built yet"); };
}

}  // namespace weir::cli
