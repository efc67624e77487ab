// The endpoint: what it is bound to, its options, and the four parts that move its data.
#pragma once

#include <rdma/fi_tagged.h>

#include <list>

#include "driver/provider/collectives.hpp"
#include "driver/provider/completion_queue.hpp"
#include "driver/provider/counter.hpp"
#include "driver/provider/event_queue.hpp"
#include "driver/provider/receiver.hpp"
#include "driver/provider/remote_access.hpp"
#include "driver/provider/sender.hpp"

namespace weir::provider {

class Endpoint final : public Object<fid_ep>, Inbox {
 public:
  Endpoint(Domain& domain, const fi_info& info, void* context);
  void shut_down();

  int bind(fid_t other, std::uint64_t flags);
  int control(int command, void* argument);
  int get_option(int level, int name, void* value, std::size_t* length) const;
  int set_option(int level, int name, const void* value, std::size_t length);
  int get_name(void* name, std::size_t* length) const;
  int join(const void* address, std::uint64_t flags, fid_mc** joined, void* context);

  // These fail until the endpoint is enabled.
  Sender& sender();
  RemoteAccess& remote_access();
  Collectives& collectives();
  ssize_t receive(const Buffers& into, fi_addr_t source, std::uint64_t tag, std::uint64_t ignore,
                  void* context, std::uint64_t flags);
  ssize_t cancel(void* context);

  [[nodiscard]] std::uint64_t transmit_flags() const { return bindings_.transmit.default_flags; }
  [[nodiscard]] std::uint64_t receive_flags() const { return bindings_.receive.default_flags; }

 private:
  void arrive(const Arrival& arrival, Bytes bytes) override { receiver_.arrive(arrival, bytes); }
  void hear(const abi::Accessed& access) override;

  void bind_completions(CompletionQueue& queue, std::uint64_t flags);
  void bind_counter(Counter& counter, std::uint64_t flags);
  void enable();
  Direction& direction_in(const std::uint64_t* flags);
  void check_ready(const Direction& direction) const;

  Use<Domain> domain_;
  std::uint64_t caps_;
  std::size_t multi_receive_minimum_ = 64;
  bool enabled_ = false;

  Bindings bindings_;
  std::list<Use<CompletionQueue>> completion_queues_;
  std::list<Use<Counter>> counters_;
  std::optional<Use<EventQueue>> event_queue_;

  Port& port_;
  Sender sender_{port_, bindings_};
  Receiver receiver_{port_, bindings_};
  RemoteAccess remote_access_{port_, bindings_};
  // Shared with the handles of its groups, which may be closed after the endpoint.
  std::shared_ptr<Collectives> collectives_ = std::make_shared<Collectives>(port_, bindings_);
};

// The tables of data transfer calls.
extern fi_ops_msg message_ops;
extern fi_ops_tagged tagged_ops;
extern fi_ops_rma rma_ops;
extern fi_ops_collective collective_ops;
extern fi_weir_uneven_ops uneven_ops;

}  // namespace weir::provider
