// The choice between switch and host for one call.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "host-lib/collective.hpp"

namespace weir::host {

enum class Mode : std::uint8_t { automatic, offload, mpich };

// From "auto", "switch" or "mpich". Throws std::invalid_argument, with a message for the user, for any other.
Mode parse_mode(std::string_view text);

// Why a call runs on the hosts. The last three come from the network, when it refuses a call.
enum class Reason : std::uint8_t {
  mode,
  one_rank,
  no_data,
  no_tree,
  intercommunicator,
  user_operator,
  datatype,
  operation,
  table_full,
  no_window,
  earlier_mismatch,
};

// In a few plain words. The text is a literal.
const char* describe(Reason reason);

// All that the choice may depend on. Each fact is the same at every member, so all choose alike.
struct Facts {
  Collective collective = Collective::barrier;
  int members = 0;
  bool intercommunicator = false;
  bool empty = false;  // every member knows that no data moves

  // Of a reduction: what, if anything, keeps the switch from computing it.
  std::optional<Reason> arithmetic;
};

// Nothing, if the call should go to the switch.
std::optional<Reason> why_host(Mode mode, const Facts& facts);

}  // namespace weir::host
