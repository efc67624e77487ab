// A timeline in the JSON trace format that Perfetto opens: a track for each rank, in simulated time.
#pragma once

#include "cli/profile/operation.hpp"
#include "cli/profile/partial_file.hpp"

namespace weir::profile {

class Trace {
 public:
  Trace(const std::filesystem::path& file, Rank ranks, const Labels& labels);

  // `operations` are those that the call finished, or else those that it started.
  void add_call(Rank rank, const Function& function, Picoseconds began, Picoseconds ended,
                Picoseconds waiting, std::span<Operation* const> operations);
  void add_polls(Rank rank, const Function& function, const abi::Polled& polls);

  void keep();

 private:
  void add_event(char phase, Rank rank, std::string_view name, Picoseconds time, std::string_view more);
  void add_slice(Rank rank, const Function& function, Picoseconds began, Picoseconds ended,
                 std::string_view arguments);
  std::string describe(const Operation& operation);
  const std::string& quoted(const std::string& text);

  PartialFile file_;
  const Labels& labels_;
  std::vector<Picoseconds> drawn_until_;  // by rank
  std::unordered_map<std::string, std::string> quoted_;
  std::uint64_t last_id_ = 0;
};

}  // namespace weir::profile
