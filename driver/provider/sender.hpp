// Sends a short message, or offers a long one.
#pragma once

#include "driver/provider/bindings.hpp"
#include "driver/provider/port.hpp"

namespace weir::provider {

struct Outgoing {
  Buffers from;
  fi_addr_t destination;
  std::uint64_t flags;  // with FI_MSG or FI_TAGGED
  std::uint64_t tag = 0, data = 0;
  void* context = nullptr;
};

class Sender {
 public:
  Sender(Port& port, const Bindings& bindings) : port_(port), bindings_(bindings) {}

  ssize_t send(const Outgoing& message);

  // Counts, but makes no entry in the queue.
  ssize_t inject(const Outgoing& message);

 private:
  [[nodiscard]] abi::Send heading_of(const Outgoing& message) const;
  void offer(const Outgoing& message, Transfer&& transfer);

  Port& port_;
  const Bindings& bindings_;
};

}  // namespace weir::provider
