// The names under which time is booked, each kept once for all ranks.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/abi/roles.hpp"
#include "rtl-sim/time/channel.hpp"

namespace weir::profile {

// Whose data a member of a collective cannot do without.
enum class Needs : std::uint8_t { nobody, root, all_at_root, all };

struct Function {
  std::string name;
  std::uint16_t number;
  abi::Role role;
  bool is_persistent;
  Needs needs;
  std::uint16_t label;  // of its operation, until a collective's path is known
};

struct Label {
  std::string kind, operation, path, algorithm, reason;
  bool operator<(const Label& other) const;
};

class Labels {
 public:
  explicit Labels(const sim::Channel& channel) : channel_(channel), ranks_(channel.ranks()) {}

  const Function& function(Rank rank, abi::CallId id) {
    const std::vector<const Function*>& known = ranks_[rank].functions;
    return id < known.size() && known[id] != nullptr ? *known[id] : learn_function(rank, id);
  }

  std::uint16_t of_tally(Rank rank, std::uint32_t tally);

  [[nodiscard]] const std::string& function_name(std::uint16_t number) const { return *names_[number]; }
  [[nodiscard]] const Label& operator[](std::uint16_t label) const { return *labels_[label]; }

 private:
  struct OfRank {
    std::vector<const Function*> functions;  // by CallId
    std::vector<std::uint16_t> tallies;
  };

  const Function& learn_function(Rank rank, abi::CallId id);
  std::uint16_t number(Label label);

  const sim::Channel& channel_;
  std::vector<OfRank> ranks_;
  std::map<std::string, Function> functions_;
  std::vector<const std::string*> names_;
  std::map<Label, std::uint16_t> numbers_;
  std::vector<const Label*> labels_;
};

}  // namespace weir::profile
