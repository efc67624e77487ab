// Registered memory. The NIC reaches all of a process's own buffers, so only a region for peers is more than
// a handle.
#pragma once

#include "driver/provider/counter.hpp"

namespace weir::provider {

class MemoryRegion : public Object<fid_mr> {
 public:
  MemoryRegion(Domain& domain, const fi_mr_attr& attributes, void* context);
  void shut_down();

  int bind(fid_t other, std::uint64_t flags);
  int control(int command, void* argument);

 private:
  Use<Domain> domain_;
  Exposure::Region region_{};
  std::optional<Use<Counter>> counter_;
};

extern fi_ops_mr registration_ops;

// The commands of fi_control on a domain: those for raw keys.
int control_keys(Domain& domain, int command, void* argument);

}  // namespace weir::provider
