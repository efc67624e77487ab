// What keeps a call from the switches.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "host-lib/collective.hpp"

namespace weir::host {

enum class Mode : std::uint8_t { automatic, offload, host, mpich };

inline constexpr std::array<std::string_view, 4> mode_names{"auto", "switch", "host", "mpich"};

// From one of the names. Throws std::invalid_argument, with a message for the user, for any other.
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
  one_host,
  rule,
  slower,
  table_full,
  no_window,
  earlier_mismatch,
};

// Why a SHArP-like mode leaves a call to the hosts. To the planner, each is a rule.
enum class Limit : std::uint8_t { collective, arithmetic, too_short, slower };

// In a few plain words. The text is a literal.
const char* describe(Reason reason);
const char* describe(Limit limit);

// All that the choice may depend on. Each fact is the same at every member, so all choose alike.
struct Facts {
  Collective collective = Collective::barrier;
  int members = 0;
  bool intercommunicator = false;
  bool empty = false;  // every member knows that no data moves

  // Of a reduction: what, if anything, keeps the switch from computing it.
  std::optional<Reason> arithmetic;

  bool one_host = false;
  bool blocking = true;

  std::optional<Limit> limit;

  bool operator==(const Facts&) const = default;
};

// Nothing, if the mode lets the call go to the switches and they can run it.
std::optional<Reason> why_host(Mode mode, const Facts& facts);

// Whether a call that may go to the switches does so only if the model predicts a gain. A non-blocking one
// always goes: there it advances while the program computes, which no time of a blocking call shows.
constexpr bool weighs_paths(Mode mode, const Facts& facts) {
  return mode == Mode::automatic && facts.blocking;
}

// Weir's own algorithms leave the rest to MPICH's.
bool has_schedules(Mode mode, const Facts& facts);

}  // namespace weir::host
