#include "host-lib/choice.hpp"

#include <stdexcept>

#include "rtl-sim/platform/words.hpp"

namespace weir::host {

Mode parse_mode(std::string_view text) {
  return static_cast<Mode>(choose(text, Words(mode_names.begin(), mode_names.end())));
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
    case Reason::one_host:
      return "only one host";
    case Reason::rule:
      return "a rule says so";
    case Reason::slower:
      return "the hosts are faster";
    case Reason::table_full:
      return "group table full";
    case Reason::no_window:
      return "no stream window free";
    case Reason::earlier_mismatch:
      return "group had a mismatch";
  }
  throw std::invalid_argument("not a reason");
}

const char* describe(Limit limit) {
  constexpr std::array texts{"SHArP lacks this collective", "SHArP lacks this operator or type",
                             "too short for SHArP to stream"};
  return limit == Limit::slower ? describe(Reason::slower) : texts.at(static_cast<std::size_t>(limit));
}

std::optional<Reason> why_host(Mode mode, const Facts& facts) {
  if (mode == Mode::mpich || mode == Mode::host) return Reason::mode;
  if (!has_tree(facts.collective)) return Reason::no_tree;
  if (facts.intercommunicator) return Reason::intercommunicator;
  if (facts.members == 1) return Reason::one_rank;
  if (facts.empty) return Reason::no_data;
  if (facts.one_host) return Reason::one_host;
  if (facts.limit) return Reason::rule;
  return reduces(facts.collective) ? facts.arithmetic : std::nullopt;
}

bool has_schedules(Mode mode, const Facts& facts) {
  return mode != Mode::mpich && facts.collective < Collective::neighbor_allgather &&
         !facts.intercommunicator && facts.members > 1 && !facts.empty;
}

}  // namespace weir::host
