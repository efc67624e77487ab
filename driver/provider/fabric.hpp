// The fabric and its domain. They hold almost nothing, and open everything else.
#pragma once

#include <rdma/fi_domain.h>

#include "driver/nic/queue_pair.hpp"
#include "driver/provider/object.hpp"

namespace weir::provider {

class Fabric : public Object<fid_fabric> {
 public:
  explicit Fabric(void* context);
};

class Domain : public Object<fid_domain> {
 public:
  Domain(Fabric& fabric, const fi_info& info, void* context);

  // Fails outside `weir run`.
  [[nodiscard]] driver::QueuePair& nic() const;

  // Names lie below this.
  [[nodiscard]] Rank ranks() const { return nic_ != nullptr ? nic_->ranks() : max_ranks; }

 private:
  Use<Fabric> fabric_;
  driver::QueuePair* nic_;
};

}  // namespace weir::provider
