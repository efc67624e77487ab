#include "driver/manager/inventory.hpp"

namespace weir::manager {

Inventory::Inventory(const Network& network, unsigned entries, unsigned windows)
    : entries_(entries), windows_(windows) {
  std::size_t pools = 0;
  for (const Switch& each : network.switches) {
    tables_.push_back(pools);
    pools += 1 + each.peers.size();
  }
  stocks_.resize(pools);
}

bool Inventory::is_exhausted(Pool pool) const {
  const Stock& stock = stocks_[place(pool)];
  return stock.returned.empty() && stock.holders.size() >= (pool.port ? windows_ : entries_);
}

std::uint16_t Inventory::take(Pool pool, GroupId holder) {
  Stock& stock = stocks_[place(pool)];
  if (stock.returned.empty()) {
    stock.holders.push_back(holder);
    return stock.holders.size() - 1;
  }
  const std::uint16_t index = stock.returned.back();
  stock.returned.pop_back();
  stock.holders[index] = holder;
  return index;
}

void Inventory::give_back(Pool pool, std::uint16_t index) {
  Stock& stock = stocks_[place(pool)];
  stock.holders[index] = nobody;
  stock.returned.push_back(index);
}

}  // namespace weir::manager
