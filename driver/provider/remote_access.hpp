// An endpoint's reads and writes of other ranks' memory, and what it hears of theirs.
#pragma once

#include <rdma/fi_rma.h>

#include "driver/provider/bindings.hpp"

namespace weir::provider {

struct Access {
  Buffers local;
  fi_addr_t peer;
  std::uint64_t position, key;
  std::uint64_t flags;
  void* context = nullptr;
  std::uint64_t data = 0;
};

class RemoteAccess final : Watcher {
 public:
  RemoteAccess(Port& port, const Bindings& bindings) : port_(port), bindings_(bindings) {}

  ssize_t write(const Access& access);
  ssize_t read(const Access& access);

  // `region` is null if it has been closed since.
  void hear(const abi::Accessed& access, const Exposure::Region* region) const;

 private:
  [[nodiscard]] std::pair<Rank, abi::Remote> place_of(const Access& access) const;
  void finished(std::uint64_t cost, const abi::Done& done) override;

  Port& port_;
  const Bindings& bindings_;
  std::uint64_t unconfirmed_ = 0;  // short writes, by abi::send_queue_cost()
};

}  // namespace weir::provider
