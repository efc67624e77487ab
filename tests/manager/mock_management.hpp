// A management network that keeps what is written to each switch, and reads trees back as segments would.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "driver/manager/protocol.hpp"

namespace weir::test {

struct InstalledTree {
  std::uint64_t serial = 0;  // of the write that made its root: no two installations share one
  manager::SwitchId root = 0;
  unsigned root_children = 0;
  unsigned depth = 0;  // links from the root to the farthest switch
  std::multiset<manager::HostId> hosts;
  std::set<manager::SwitchPort> links;  // between switches, each by its lesser end
  bool has_windows = true;              // on every port, and no other group has been given them since
};

class MockManagement final : public manager::ManagementNetwork {
 public:
  explicit MockManagement(const manager::Network& network)
      : notices(network.placement.size()), network_(network) {}

  void write(manager::SwitchId target, const hw::TableWrite& write) override;
  void notify(Rank member, const manager::Notice& notice) override { notices.at(member).push_back(notice); }

  // The tree that a member reaches through `entry` of its switch. Throws if the tables hold none.
  [[nodiscard]] InstalledTree tree(Rank member, std::uint16_t entry) const;

  std::vector<std::deque<manager::Notice>> notices;  // by rank
  std::uint64_t writes = 0;
  unsigned entries_used = 0, windows_used = 0;  // one past the highest index

 private:
  using Row = std::pair<manager::SwitchId, std::uint16_t>;
  struct Entry {
    hw::Branch branch;
    std::uint64_t serial;
    std::map<manager::Port, std::uint16_t> peer_entries, windows;
  };

  [[nodiscard]] Row across(Row row, manager::Port port) const;
  void descend(Row row, unsigned depth, InstalledTree& tree) const;

  const manager::Network& network_;
  std::map<Row, Entry> entries_;
  std::map<std::pair<manager::SwitchPort, std::uint16_t>, std::uint64_t> lessees_;  // the serial of an entry
};

}  // namespace weir::test
