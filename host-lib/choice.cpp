#include "host-lib/choice.hpp"

#include <stdexcept>
#include <string>

namespace weir::host {

Mode parse_mode(std::string_view text) {
  if (text == "auto") return Mode::automatic;
  if (text == "switch") return Mode::offload;
  if (text == "mpich") return Mode::mpich;
  throw std::invalid_argument("\"" + std::string(text) +
                              "\" is not a mode for collectives; the choices are auto, switch and mpich");
}

const char* describe(Reason reason) {
  switch (reason) {
    case Reason::mode:
      return "offload is off";
    case Reason::one_rank:
      return "only one rank";
    case Reason::no_data:
      return "no data to move";
    case Reason::no_tree:
      return "not a switch collective";
    case Reason::intercommunicator:
      return "intercommunicator";
    case Reason::user_operator:
      return "user-defined operator";
    case Reason::datatype:
      return "datatype not in the switch";
    case Reason::operation:
      return "operation not in this switch";
    case Reason::table_full:
      return "group table full";
    case Reason::no_window:
      return "no stream window free";
    case Reason::earlier_mismatch:
      return "group had a mismatch";
  }
  throw std::invalid_argument("not a reason");
}

// With no host algorithms of Weir's own to weigh against it, `automatic` offloads all that it can.
std::optional<Reason> why_host(Mode mode, const Facts& facts) {
  if (mode == Mode::mpich) return Reason::mode;
  if (!has_tree(facts.collective)) return Reason::no_tree;
  if (facts.intercommunicator) return Reason::intercommunicator;
  if (facts.members == 1) return Reason::one_rank;
  if (facts.empty) return Reason::no_data;
  return reduces(facts.collective) ? facts.arithmetic : std::nullopt;
}

}  // namespace weir::host
