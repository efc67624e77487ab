#include "tests/fuzz/targets.hpp"

#include <systemc>

#include "rtl-sim/fabric/run_error.hpp"

namespace weir::fuzz {

const std::map<std::string, Target>& targets() {
  static const std::map<std::string, Target> all{{"commands", commands},   {"rings", rings},
                                                 {"flows", workload},      {"goal", workload},
                                                 {"sizes", sizes},         {"graph", graph},
                                                 {"toml", toml_platform},  {"json", json_platform},
                                                 {"placement", placement}, {"configuration", configuration}};
  return all;
}

std::string feed(Target target, const std::string& input) {
  sc_core::sc_get_curr_simcontext()->reset();
  try {
    target(input);
  } catch (const std::invalid_argument& refusal) {
    return refusal.what();
  } catch (const sim::RunError& error) {
    // The kernel hands on whatever a device throws, a failed look-up of the standard library too.
    std::string cause = error.what();
    require(cause.starts_with("rank ") || cause.starts_with("a rank ") || cause.ends_with("53 days") ||
                cause.starts_with("the schedule cannot finish"),
            "the run ended with no cause that a user can act on: " + cause);
    return cause;
  }
  return "";
}

}  // namespace weir::fuzz
