#include "mpich-netmod/netmod/communicator.hpp"

#include <algorithm>
#include <cstdlib>

#include "rtl-sim/platform/sharp_text.hpp"

namespace weir::netmod {
namespace {

constexpr std::size_t most_planners = 64;

const char* variable(const char* name, const char* otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? text : otherwise;
}

}  // namespace

Policy::Policy()
    : sharp_(decode_sharp(variable("WEIR_SHARP", ""))),
      mode_(sharp_ ? host::Mode::offload : host::parse_mode(variable("WEIR_COLLECTIVES", "auto"))),
      costs_(host::decode_costs(variable("WEIR_COSTS", ""))),
      rules_(host::parse_rules(variable("WEIR_RULES", ""))) {}

std::shared_ptr<host::Planner> Policy::planner_for(const std::vector<int>& world_ranks) {
  std::vector<int> machines = world_ranks;
  for (int& machine : machines) machine /= costs_.ranks_a_host;
  if (planners_.size() >= most_planners) planners_.clear();
  std::shared_ptr<host::Planner>& planner = planners_[machines];
  if (!planner) planner = std::make_shared<host::Planner>(costs_, host::Placement(machines));
  return planner;
}

host::Rules Communicator::all_rules() const {
  try {
    host::Rules rules = host::parse_rules(rules_text_.value_or(""));
    rules.insert(rules.end(), policy_.rules().begin(), policy_.rules().end());
    return rules;
  } catch (const std::invalid_argument& error) {
    fail(MPI_ERR_INFO_VALUE, std::string("the info key weir_collectives: ") + error.what());
  }
}

void Communicator::set_rules(const char* text) {
  rules_text_ = text;
  are_rules_set_ = false;
  std::ignore = all_rules();
}

Members& Communicator::members() {
  if (!members_) {
    const weir_comm comm = mpich->comm(handle_);
    // MPICH's algorithms serve an intercommunicator, so its members do not matter here.
    std::vector<int> ranks(comm.inter ? 1 : comm.size);
    for (int rank = 0; rank < std::ssize(ranks); ++rank) ranks[rank] = mpich->world_rank(handle_, rank);
    planner_ = policy_.planner_for(ranks);
    members_.emplace(Members{ranks, {planner_, comm.rank, policy_.mode()}});
  }
  if (!are_rules_set_) members_->plans.set_rules(rules_ = all_rules());
  are_rules_set_ = true;
  return *members_;
}

// As under `auto`, only a blocking call whose path no rule names may leave the switches for speed.
std::optional<host::Limit> Communicator::limit(const host::Facts& facts, const host::Problem& problem,
                                               const Arithmetic& arithmetic) {
  const std::optional<SharpKeys>& keys = policy_.sharp();
  if (!keys || host::why_host(policy_.mode(), facts)) return std::nullopt;
  if (const auto reason = sharp_limit(*keys, problem, arithmetic)) return reason;
  const auto rule =
      std::ranges::find_if(rules_, [&](const host::Rule& each) { return each.covers(problem); });
  const bool is_free = facts.blocking && (rule == rules_.end() || rule->path == host::Rule::Path::automatic);
  if (is_free && hosts_beat_sharp(*keys, policy_.costs(), *planner_, facts, problem))
    return host::Limit::slower;
  return std::nullopt;
}

Members& Communicator::leaders() {
  if (leaders_) return *leaders_;
  const Members& all = members_.value();
  const host::Placement& placement = all.plans.placement();
  std::vector<int> ranks;
  for (const std::vector<int>& host : placement.by_host()) ranks.push_back(all.world_ranks[host.front()]);
  const int self = placement.host_of(all.plans.self());
  return leaders_.emplace(Members{ranks, {policy_.planner_for(ranks), self, host::Mode::host}});
}

std::shared_ptr<Group> Communicator::group(std::uint32_t number) {
  if (number == 0 && group_) return group_;
  auto group =
      std::make_shared<Group>(network_, leaders().world_ranks, mpich->comm(handle_).context_id, number);
  if (number == 0) group_ = group;
  return group;
}

}  // namespace weir::netmod
