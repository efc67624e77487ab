#include "driver/manager/inventory.hpp"

namespace weir::manager {

Inventory::Inventory(const Network& network, unsigned entries, unsigned windows, const Quotas& quotas)
    : entries_(entries), windows_(windows), quotas_(quotas) {
  std::size_t pools = 2;  // those of all_switches
  for (const Switch& each : network.switches) {
    tables_.push_back(pools);
    pools += 2 + each.peers.size();
  }
  stocks_.resize(pools);
}

unsigned Inventory::capacity(Pool pool) const {
  if (pool.id == all_switches) return pool.port ? quotas_.streaming_trees : quotas_.trees;
  if (pool.port == all_ports) return quotas_.streams_a_switch;
  return pool.port ? windows_ : entries_;
}

bool Inventory::is_exhausted(Pool pool) const {
  const Stock& stock = stocks_[place(pool)];
  return stock.returned.empty() && !stock.holders.empty() && stock.holders.size() >= capacity(pool);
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
