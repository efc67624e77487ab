#include "cli/profile/labels.hpp"

#include <tuple>

#include "cli/profile/text.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::profile {
namespace {

using abi::Role;

Label label_of(std::string_view name, Role role) {
  switch (role) {
    case Role::send:
      return {"point-to-point", "send"};
    case Role::receive:
      return {"point-to-point", "receive"};
    case Role::exchange:
      return {"point-to-point", "sendrecv"};
    case Role::one_sided:
      return {"one-sided", "one-sided"};
    case Role::collective:
      return {"collective", lower_case(abi::stem_of(name))};
    default:
      if (name.ends_with("robe")) return {"point-to-point", "probe"};
      return name == "MPI_Win_fence" ? Label{"one-sided", "one-sided"} : Label{"other", "other"};
  }
}

// Where it depends on the arguments in other ways, taking too few keeps the ceiling a ceiling.
Needs needs_of(std::string_view operation) {
  if (operation == "bcast" || operation.starts_with("scatter")) return Needs::root;
  if (operation == "reduce" || operation.starts_with("gather")) return Needs::all_at_root;
  return operation.ends_with("scan") || operation.starts_with("neighbor") ? Needs::nobody : Needs::all;
}

}  // namespace

bool Label::operator<(const Label& other) const {
  return std::tie(kind, operation, path, algorithm, reason) <
         std::tie(other.kind, other.operation, other.path, other.algorithm, other.reason);
}

const Function& Labels::learn_function(Rank rank, abi::CallId id) {
  id %= abi::most_call_names;
  const std::string name = as_utf8(channel_.slot(rank).journal.call_names[id].view());
  const auto [place, is_new] = functions_.try_emplace(name);
  if (is_new) {
    const Role role = abi::role_of(name);
    const Label label = label_of(name, role);
    place->second = {name,
                     static_cast<std::uint16_t>(names_.size()),
                     role,
                     name.ends_with("_init"),
                     needs_of(label.operation),
                     number(label)};
    names_.push_back(&place->first);
  }
  std::vector<const Function*>& known = ranks_[rank].functions;
  if (id >= known.size()) known.resize(id + 1);
  return *(known[id] = &place->second);
}

std::uint16_t Labels::of_tally(Rank rank, std::uint32_t tally) {
  const auto& tallies = channel_.slot(rank).tallies;
  tally %= tallies.size();
  std::vector<std::uint16_t>& known = ranks_[rank].tallies;
  while (known.size() <= tally) {
    const abi::CollectiveTally& row = tallies[known.size()];
    known.push_back(number({"collective", as_utf8(row.name.view()), as_utf8(row.path.view()),
                            as_utf8(row.algorithm.view()), as_utf8(row.reason.view())}));
  }
  return known[tally];
}

std::uint16_t Labels::number(Label label) {
  const auto [place, is_new] = numbers_.try_emplace(std::move(label), labels_.size());
  if (is_new) labels_.push_back(&place->first);
  return place->second;
}

}  // namespace weir::profile
