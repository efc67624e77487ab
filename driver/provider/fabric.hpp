// The fabric and its domain. They hold almost nothing, and open everything else.
#pragma once

#include <rdma/fi_domain.h>

#include "driver/provider/exposure.hpp"
#include "driver/provider/object.hpp"

namespace weir::provider {

class EventQueue;

class Fabric : public Object<fid_fabric> {
 public:
  explicit Fabric(void* context);

  const std::shared_ptr<Port> port = Port::open();
};

class Domain : public Object<fid_domain> {
 public:
  Domain(Fabric& fabric, const fi_info& info, void* context);
  void shut_down() const;

  int bind(fid_t other, std::uint64_t flags);

  // Outside `weir run` the first is null and the second fails.
  [[nodiscard]] Port* port() const { return fabric_->port.get(); }
  [[nodiscard]] Port& live_port() const;

  // The ranks in names lie below this.
  [[nodiscard]] Rank ranks() const { return port() != nullptr ? port()->nic().ranks() : max_ranks; }

  [[nodiscard]] bool uses_virtual_addresses() const;
  [[nodiscard]] bool chooses_keys() const;

  Exposure exposure;
  EventQueue* events = nullptr;  // for endpoints that have none
  bool announces_regions = false;

 private:
  Use<Fabric> fabric_;
  int region_mode_;
};

}  // namespace weir::provider
