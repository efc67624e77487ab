// Who holds each group entry and each stream window of the network.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "driver/manager/network.hpp"

namespace weir::manager {

// Never used twice.
using GroupId = std::uint64_t;
inline constexpr GroupId nobody = 0;

// The windows of one port or, with no port, the group table of a switch. Two more names stand for quotas:
// `all_ports` for the groups that hold windows in a switch, and `all_switches` for the network as one switch.
struct Pool {
  SwitchId id;
  std::optional<Port> port;
};

inline constexpr Port all_ports = std::numeric_limits<Port>::max();
inline constexpr SwitchId all_switches = std::numeric_limits<SwitchId>::max();

// Limits that no table sets. 0 is none.
struct Quotas {
  unsigned streams_a_switch = 0, trees = 0, streaming_trees = 0;
};

class Inventory {
 public:
  Inventory(const Network& network, unsigned entries, unsigned windows, const Quotas& quotas = {});

  [[nodiscard]] bool is_exhausted(Pool pool) const;

  // 0 for a quota that is not set.
  [[nodiscard]] unsigned capacity(Pool pool) const;

  // By index; `nobody` marks one that was given back.
  [[nodiscard]] std::span<const GroupId> holders(Pool pool) const { return stocks_[place(pool)].holders; }

  // The pool must not be exhausted.
  std::uint16_t take(Pool pool, GroupId holder);
  void give_back(Pool pool, std::uint16_t index);

 private:
  // It grows with use, so that a large, quiet network costs little.
  struct Stock {
    std::vector<GroupId> holders;
    std::vector<std::uint16_t> returned;
  };

  [[nodiscard]] std::size_t place(Pool pool) const {
    const std::size_t table = pool.id == all_switches ? 0 : tables_[pool.id];
    return table + (!pool.port ? 0 : pool.port == all_ports ? 1 : 2 + *pool.port);
  }

  unsigned entries_, windows_;
  Quotas quotas_;
  std::vector<std::size_t>
      tables_;  // by switch: where its table is in stocks_; all_ports and its ports follow
  std::vector<Stock> stocks_;
};

}  // namespace weir::manager
