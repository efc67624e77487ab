#include "driver/provider/exposure.hpp"

namespace weir::provider {

const Exposure::Region* Exposure::find(std::uint64_t key) const {
  const auto found = regions_.find(key);
  return found != regions_.end() ? &found->second : nullptr;
}

std::uint64_t Exposure::unused_key() { return ++last_key_; }

void Exposure::add_region(std::uint64_t key, const Region& region) {
  regions_.insert_or_assign(key, region);
  for (const auto& gate : gates_) expose(key, gate.first);
  settle();
}

void Exposure::remove_region(std::uint64_t key) {
  for (const auto& gate : gates_) last_change_ = port_->start(abi::Hide{key, gate.first}, {});
  settle();  // accesses that come meanwhile still count
  regions_.erase(key);
}

void Exposure::add_endpoint(std::uint8_t endpoint, const Gate& gate) {
  if (gate.rights == 0 || !gates_.emplace(endpoint, gate).second) return;
  for (const auto& region : regions_) expose(region.first, endpoint);
  settle();
}

void Exposure::remove_endpoint(std::uint8_t endpoint) {
  if (gates_.erase(endpoint) == 0) return;
  for (const auto& region : regions_) last_change_ = port_->start(abi::Hide{region.first, endpoint}, {});
  settle();
}

void Exposure::expose(std::uint64_t key, std::uint8_t endpoint) {
  const Region& region = regions_.at(key);
  const Gate& gate = gates_.at(endpoint);
  const std::uint8_t rights = region.rights & gate.rights;
  const std::uint8_t reported = gate.reported | (region.writes != nullptr ? abi::remote_write : 0);
  last_change_ = port_->start(
      abi::Expose{key, region.address, region.length, region.base, endpoint, rights, reported}, {});
}

// The NIC makes the changes in order.
void Exposure::settle() {
  if (port_ != nullptr) port_->wait_until([&] { return !port_->is_in_flight(last_change_); }, -1);
}

}  // namespace weir::provider
