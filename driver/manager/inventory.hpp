// Who holds each group entry and each stream window of the network.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "driver/manager/network.hpp"

namespace weir::manager {

// Never used twice.
using GroupId = std::uint64_t;
inline constexpr GroupId nobody = 0;

// The windows of one port or, with no port, the group table of a switch.
struct Pool {
  SwitchId id;
  std::optional<Port> port;
};

class Inventory {
 public:
  Inventory(const Network& network, unsigned entries, unsigned windows);

  [[nodiscard]] bool is_exhausted(Pool pool) const;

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
    return tables_[pool.id] + (pool.port ? 1 + *pool.port : 0);
  }

  unsigned entries_, windows_;
  std::vector<std::size_t> tables_;  // by switch: where its table is in stocks_; its ports follow
  std::vector<Stock> stocks_;
};

}  // namespace weir::manager
