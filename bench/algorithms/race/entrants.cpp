#include <fmt/core.h>

#include <set>
#include <sstream>

#include "bench/algorithms/race/race.hpp"
#include "rtl-sim/platform/quantities.hpp"

namespace weir::race {
namespace {

std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

// The size is the largest buffer, with at least one element a peer.
std::set<host::Size> lengths_for(host::Collective collective, const std::string& sizes, int ranks) {
  if (collective == host::Collective::barrier) return {0};
  const host::Size unit = sizeof(double) * (has_blocks(collective) ? ranks : 1);
  std::set<host::Size> lengths;
  for (const std::string& size : items_of(sizes)) {
    lengths.insert(std::max<host::Size>(1, static_cast<host::Size>(parse_size(size)) / unit) * unit);
  }
  return lengths;
}

std::vector<std::string> every_choice(host::Planner& planner, const host::Problem& problem) {
  const host::Placement& placement = planner.placement();
  std::vector<std::string> choices;
  for (const host::Prediction& candidate : planner.candidates(problem)) {
    host::Method method = candidate.method;
    const std::string sharing(host::sharing_names.at(static_cast<std::size_t>(method.sharing)));
    if (method.algorithm == host::Algorithm::offload) {
      choices.push_back("switch sharing=" + sharing);
      continue;
    }
    const bool of_hosts = std::exchange(method.sharing, host::Sharing::flat) != host::Sharing::flat ||
                          method.algorithm == host::Algorithm::two_phase;
    for (const int radix : radices_for(method.algorithm, problem.collective,
                                       of_hosts ? placement.hosts() : placement.members())) {
      method.radix = radix;
      choices.push_back(label_of(method, problem.collective) + " sharing=" + sharing);
    }
  }
  return choices;
}

}  // namespace

std::vector<Entrant> entrants_for(const Job& job, const std::string& collectives, const std::string& sizes,
                                  const std::string& field) {
  host::Planner planner(job.costs, job.placement());
  std::vector<Entrant> entrants;
  for (const std::string& name : items_of(collectives)) {
    const host::Collective collective = host::parse_collective(name);
    for (const host::Size bytes : lengths_for(collective, sizes, job.ranks)) {
      const host::Problem problem{collective, bytes, reduces(collective) ? host::Size{sizeof(double)} : 1};
      const auto entrant = [&](const std::string& choice) {
        const std::string rule = fmt::format("{} {}", name, choice);
        const host::Facts facts{
            .collective = collective, .members = job.ranks, .one_host = job.costs.hosts == 1};
        const host::Decision decision =
            planner.decide(host::Mode::automatic, facts, problem, host::parse_rules(rule));
        return Entrant{collective, bytes, rule, decision.chosen.nanoseconds * 1e-9};
      };
      for (const std::string& item : items_of(field)) {
        if (!item.starts_with("every:")) {
          if (item != "switch" || has_tree(collective)) entrants.push_back(entrant(item));
          continue;
        }
        const double limit = entrant("host").predicted_seconds * parse_number(item.substr(6), 1, 1e9);
        for (const std::string& choice : every_choice(planner, problem)) {
          const Entrant each = entrant(choice);
          if (each.predicted_seconds <= limit || choice.starts_with("switch")) entrants.push_back(each);
        }
      }
    }
  }
  return entrants;
}

}  // namespace weir::race
