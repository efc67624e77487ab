// A user's overrides: "allreduce 0:4K multiplying radix=4; bcast 1M: switch".
#pragma once

#include <limits>
#include <optional>

#include "host-lib/method.hpp"

namespace weir::host {

// What it leaves open, the model chooses.
struct Rule {
  enum class Path : std::uint8_t { automatic, host, named };

  std::optional<Collective> collective;  // or all
  Size least = 0, most = std::numeric_limits<Size>::max();

  Path path = Path::automatic;
  std::optional<Algorithm> algorithm;
  std::optional<int> radix;
  std::optional<Sharing> sharing;
  std::optional<Size> segment, piece;

  std::string text;

  [[nodiscard]] bool covers(const Problem& problem) const;
  [[nodiscard]] bool sets_parameters() const { return radix || sharing || segment || piece; }
};

using Rules = std::vector<Rule>;

// Both throw std::invalid_argument, with a message for the user.
Rules parse_rules(std::string_view text);
Collective parse_collective(std::string_view text);

}  // namespace weir::host
