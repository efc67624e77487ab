#include <fmt/core.h>

#include <set>
#include <sstream>

#include "bench/algorithms/race/race.hpp"
#include "rtl-sim/platform/quantities.hpp"

namespace weir::race {
namespace {

std::vector<std::string> items_of(const std::string& list, char separator = ',') {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, separator);) items.push_back(item);
  return items;
}

// The size is the largest buffer, with at least one element a peer.
std::set<host::Size> lengths_for(host::Collective collective, const std::string& sizes, std::uint64_t largest,
                                 int ranks) {
  if (collective == host::Collective::barrier) return {0};
  const host::Size unit = sizeof(double) * (has_blocks(collective) ? ranks : 1);
  std::set<host::Size> lengths;
  for (const std::string& size : items_of(sizes)) {
    if (parse_size(size) > largest) continue;
    lengths.insert(std::max<host::Size>(1, static_cast<host::Size>(parse_size(size)) / unit) * unit);
  }
  return lengths;
}

class Field {
 public:
  Field(const Job& job, host::Planner& planner, host::Collective collective, host::Size bytes)
      : job_(job),
        planner_(planner),
        problem_{collective, bytes, reduces(collective) ? host::Size{sizeof(double)} : 1} {}

  [[nodiscard]] Entrant entrant(const std::string& choice) const {
    const host::Collective collective = problem_.collective;
    const std::string rule = fmt::format("{} {}", name_of(collective), choice);
    const host::Facts facts{
        .collective = collective, .members = job_.ranks, .one_host = job_.costs.hosts == 1};
    const host::Decision decision =
        planner_.decide(host::Mode::automatic, facts, problem_, host::parse_rules(rule));
    return {collective, problem_.bytes, rule, decision.chosen.nanoseconds * 1e-9};
  }

  [[nodiscard]] std::vector<Entrant> rivals(double factor, std::size_t most) const {
    const double limit = entrant("host").predicted_seconds * factor;
    std::vector<Entrant> in_switch, kept, others;
    for (const host::Prediction& candidate : planner_.candidates(problem_)) {
      const std::string sharing = fmt::format(
          " sharing={}", host::sharing_names.at(static_cast<std::size_t>(candidate.method.sharing)));
      if (candidate.method.algorithm == host::Algorithm::offload) {
        in_switch.push_back(entrant("switch" + sharing));
        continue;
      }
      std::vector<Entrant> radices = each_radix(candidate.method, sharing);
      std::erase_if(radices, [&](const Entrant& each) { return each.predicted_seconds > limit; });
      std::ranges::stable_sort(radices, {}, &Entrant::predicted_seconds);
      for (const Entrant& each : radices) (&each == radices.data() ? kept : others).push_back(each);
    }
    std::ranges::stable_sort(others, {}, &Entrant::predicted_seconds);
    others.resize(std::min(others.size(), most - std::min(most, kept.size())));
    kept.insert(kept.end(), others.begin(), others.end());
    kept.insert(kept.end(), in_switch.begin(), in_switch.end());
    return kept;
  }

 private:
  [[nodiscard]] std::vector<Entrant> each_radix(host::Method method, const std::string& sharing) const {
    const host::Placement& placement = planner_.placement();
    const bool of_hosts = std::exchange(method.sharing, host::Sharing::flat) != host::Sharing::flat ||
                          method.algorithm == host::Algorithm::two_phase;
    std::vector<Entrant> all;
    for (const int radix : radices_for(method.algorithm, problem_.collective,
                                       of_hosts ? placement.hosts() : placement.members())) {
      method.radix = radix;
      all.push_back(entrant(label_of(method, problem_.collective) + sharing));
    }
    return all;
  }

  const Job& job_;
  host::Planner& planner_;
  host::Problem problem_;
};

}  // namespace

std::vector<Entrant> entrants_for(const Job& job, const std::string& collectives, const std::string& sizes,
                                  const std::string& field) {
  host::Planner planner(job.costs, job.placement());
  std::vector<Entrant> entrants;
  for (const std::string& item : items_of(collectives)) {
    const std::vector<std::string> parts = items_of(item, ':');
    const host::Collective collective = host::parse_collective(parts.at(0));
    const std::uint64_t largest = parts.size() > 1 ? parse_size(parts[1]) : ~std::uint64_t{0};
    for (const host::Size bytes : lengths_for(collective, sizes, largest, job.ranks)) {
      const Field point(job, planner, collective, bytes);
      for (const std::string& choice : items_of(field)) {
        const std::vector<std::string> words = items_of(choice, ':');
        if (words.at(0) == "every") {
          std::ranges::copy(
              point.rivals(parse_number(words.at(1), 1, 1e9), parse_count(words.at(2), 1, 1000)),
              std::back_inserter(entrants));
        } else if (choice != "switch" || has_tree(collective)) {
          entrants.push_back(point.entrant(choice));
        }
      }
    }
  }
  return entrants;
}

}  // namespace weir::race
