// The completion queue. Reading it is what takes events from the NIC.
#pragma once

#include "driver/provider/fabric.hpp"
#include "driver/provider/port.hpp"

namespace weir::provider {

class CompletionQueue : public Object<fid_cq> {
 public:
  CompletionQueue(Domain& domain, fi_cq_attr& attributes, void* context);

  ssize_t read(void* entries, std::size_t count, fi_addr_t* sources);
  ssize_t wait_and_read(void* entries, std::size_t count, fi_addr_t* sources, const void* condition,
                        int timeout);
  ssize_t read_error(fi_cq_err_entry* entry, std::uint64_t flags);
  int signal();

  Completions completions;

 private:
  ssize_t take(void* entries, std::size_t count, fi_addr_t* sources);

  Use<Domain> domain_;
  std::size_t entry_bytes_;
  bool is_signalled_ = false;
};

// A wait is in simulated time, so no object of the operating system can stand for it.
inline void check_wait_object(fi_wait_obj wait) {
  require(wait == FI_WAIT_NONE || wait == FI_WAIT_UNSPEC || wait == FI_WAIT_YIELD, FI_ENOSYS,
          "the wait object must be FI_WAIT_NONE, FI_WAIT_UNSPEC or FI_WAIT_YIELD");
}

}  // namespace weir::provider
