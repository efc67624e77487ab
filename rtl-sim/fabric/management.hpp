// The out-of-band network between the fabric manager, the NICs and the switches' registers. It gives the
// manager's work its cost in time.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "driver/manager/group_manager.hpp"
#include "rtl-sim/fabric/device.hpp"

namespace weir::sim {

class Management final : private manager::ManagementNetwork {
 public:
  Management(const Platform& platform, const manager::Network& network, Medium& medium,
             std::deque<SwitchDevice>& switches, std::deque<NicDevice>& nics);

  void send(Rank from, manager::Request request);

  [[nodiscard]] manager::Usage usage() const { return manager_.usage(); }

  // From now on.
  void keep_trees(const manager::Network& network);
  [[nodiscard]] const std::vector<TreeFigures>& trees() const { return trees_; }

 private:
  void write(manager::SwitchId target, const hw::TableWrite& write) override;
  void notify(Rank member, const manager::Notice& notice) override;
  Cycle deliver(Cycle now);

  Medium& medium_;
  std::deque<SwitchDevice>& switches_;
  std::deque<NicDevice>& nics_;
  Rank ranks_per_host_;
  Cycle latency_, write_time_;

  // By arrival and then by rank, so the order in which NICs ran within a cycle changes nothing.
  std::multimap<std::pair<Cycle, Rank>, manager::Request> requests_;
  Cycle now_ = 0;
  std::vector<Cycle> last_write_;  // by switch
  Cycle all_written_ = 0;

  std::vector<TreeFigures> trees_;
  std::map<std::vector<std::size_t>, std::size_t> tree_numbers_;  // by members and links

  manager::GroupManager manager_;
  Alarm alarm_;
};

}  // namespace weir::sim
