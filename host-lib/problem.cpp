#include "host-lib/problem.hpp"

#include <algorithm>
#include <unordered_map>

namespace weir::host {

Placement::Placement(const std::vector<int>& machines) {
  std::unordered_map<int, int> host_of_machine;
  for (const int machine : machines) {
    const auto [found, is_new] = host_of_machine.emplace(machine, hosts());
    if (is_new) {
      machines_.push_back(machine);
      by_host_.emplace_back();
    }
    const int host = found->second;
    consecutive_ = consecutive_ && host == hosts() - 1;
    by_host_[host].push_back(members());
    host_of_.push_back(host);
  }
  fewest_ = members();
  for (const std::vector<int>& host : by_host_) {
    most_ = std::max(most_, static_cast<int>(host.size()));
    fewest_ = std::min(fewest_, static_cast<int>(host.size()));
  }
}

Placement Placement::packed(int members, int members_a_host) {
  std::vector<int> machines(members);
  for (int member = 0; member < members; ++member) machines[member] = member / members_a_host;
  return Placement(machines);
}

}  // namespace weir::host
