#include "driver/provider/endpoint.hpp"

#include <string_view>

#include "driver/provider/address_set.hpp"
#include "driver/provider/info.hpp"

namespace weir::provider {
namespace {

// The handle of a joined group.
class Membership : public Object<fid_mc> {
 public:
  Membership(const std::shared_ptr<Collectives>& collectives, const AddressSet& set, void* context)
      : Object(FI_CLASS_MC, context, close_only<Membership>), collectives_(collectives) {
    fi_addr = collectives->join(set.ranks(), set.key());
  }

  void shut_down() {
    if (const auto collectives = collectives_.lock()) collectives->leave(fi_addr);
  }

 private:
  std::weak_ptr<Collectives> collectives_;
};

int open_extension(Endpoint& /*endpoint*/, const char* name, std::uint64_t /*flags*/, void** table,
                   void* /*context*/) {
  require(name != nullptr && table != nullptr, FI_EINVAL, "an argument is null");
  if (std::string_view(name) != FI_WEIR_UNEVEN_OPS) return -FI_ENOSYS;
  *table = &uneven_ops;
  return FI_SUCCESS;
}

bool is_multi_receive_minimum(int level, int name) {
  return level == FI_OPT_ENDPOINT && name == FI_OPT_MIN_MULTI_RECV;
}

fi_ops object_ops{.size = sizeof(fi_ops),
                  .close = entry<"fi_close", &close_object<Endpoint>>,
                  .bind = entry<"fi_ep_bind", &Endpoint::bind>,
                  .control = entry<"fi_control", &Endpoint::control>,
                  .ops_open = entry<"fi_open_ops", open_extension>};

fi_ops_ep endpoint_ops{.size = sizeof(fi_ops_ep),
                       .cancel = entry<"fi_cancel", &Endpoint::cancel>,
                       .getopt = entry<"fi_getopt", &Endpoint::get_option>,
                       .setopt = entry<"fi_setopt", &Endpoint::set_option>,
                       .tx_ctx = unsupported,
                       .rx_ctx = unsupported,
                       .rx_size_left = unsupported,
                       .tx_size_left = unsupported};

fi_ops_cm connection_ops{.size = sizeof(fi_ops_cm),
                         .setname = unsupported,
                         .getname = entry<"fi_getname", &Endpoint::get_name>,
                         .getpeer = unsupported,
                         .connect = unsupported,
                         .listen = unsupported,
                         .accept = unsupported,
                         .reject = unsupported,
                         .shutdown = unsupported,
                         .join = entry<"fi_join_collective", &Endpoint::join>};

// A table of libfabric is its size and then only functions.
template <class Table, std::size_t... Index>
constexpr Table unsupported_table(std::index_sequence<Index...> /*entries*/) {
  return {sizeof(Table), (static_cast<void>(Index), unsupported)...};
}

template <class Table>
Table nothing_supported =
    unsupported_table<Table>(std::make_index_sequence<sizeof(Table) / sizeof(void (*)()) - 1>());

}  // namespace

Endpoint::Endpoint(Domain& domain, const fi_info& info, void* context)
    : Object(FI_CLASS_EP, context, object_ops),
      domain_(domain),
      caps_(granted(info.caps)),
      port_(domain.live_port()) {
  require(satisfies(info), FI_EINVAL, "the fi_info asks for more than the provider offers");
  const Name wanted = info.src_addr != nullptr ? read_name(info.src_addr) : port_.nic().rank();
  require(rank_in(wanted) == port_.nic().rank(), FI_EADDRNOTAVAIL, "src_addr is a name of another rank");
  bindings_.endpoint = port_.attach(*this, endpoint_in(wanted));
  if (info.tx_attr != nullptr) bindings_.transmit.default_flags = info.tx_attr->op_flags;
  if (info.rx_attr != nullptr) bindings_.receive.default_flags = info.rx_attr->op_flags;
  ops = &endpoint_ops;
  cm = &connection_ops;
  msg = &message_ops;
  tagged = &tagged_ops;
  collective = &collective_ops;
  rma = &rma_ops;
  atomic = &nothing_supported<fi_ops_atomic>;
}

void Endpoint::shut_down() {
  collectives_->leave_all();
  // First, or the wait for the NIC would complete what is to be dropped, and take a successor's messages.
  port_.detach(bindings_.endpoint, bindings_.transmit, bindings_.receive);
  domain_->exposure.remove_endpoint(bindings_.endpoint);
}

int Endpoint::bind(fid_t other, std::uint64_t flags) {
  require(other != nullptr, FI_EINVAL, "the object is null");
  require(!enabled_ || other->fclass == FI_CLASS_EQ, FI_EOPBADSTATE, "the endpoint is enabled already");
  switch (other->fclass) {
    case FI_CLASS_AV:
      require(!bindings_.vector, FI_EINVAL, "the endpoint has an address vector already");
      bindings_.vector.emplace(object_of<AddressVector>(other));
      return FI_SUCCESS;
    case FI_CLASS_CQ:
      bind_completions(object_of<CompletionQueue>(other), flags);
      return FI_SUCCESS;
    case FI_CLASS_CNTR:
      bind_counter(object_of<Counter>(other), flags);
      return FI_SUCCESS;
    case FI_CLASS_EQ:
      require(!event_queue_, FI_EINVAL, "the endpoint has an event queue already");
      event_queue_.emplace(object_of<EventQueue>(other));
      return FI_SUCCESS;
    default:
      throw Failure{FI_EINVAL,
                    "only address vectors, completion queues, counters and event queues can be bound"};
  }
}

void Endpoint::bind_completions(CompletionQueue& queue, std::uint64_t flags) {
  const bool transmits = (flags & FI_TRANSMIT) != 0, receives = (flags & FI_RECV) != 0;
  require(transmits || receives, FI_EBADFLAGS, "a completion queue needs FI_TRANSMIT or FI_RECV");
  require(!(transmits && bindings_.transmit.queue != nullptr) &&
              !(receives && bindings_.receive.queue != nullptr),
          FI_EINVAL, "the direction has a completion queue already");
  completion_queues_.emplace_back(queue);
  const auto attach = [&](Direction& direction) {
    direction.queue = &queue.completions;
    direction.selective = (flags & FI_SELECTIVE_COMPLETION) != 0;
  };
  if (transmits) attach(bindings_.transmit);
  if (receives) attach(bindings_.receive);
}

void Endpoint::bind_counter(Counter& counter, std::uint64_t flags) {
  Direction &transmit = bindings_.transmit, &receive = bindings_.receive;
  const std::array<std::pair<std::uint64_t, Count**>, 6> kinds{{{FI_SEND, &transmit.messages},
                                                                {FI_READ, &transmit.reads},
                                                                {FI_WRITE, &transmit.writes},
                                                                {FI_RECV, &receive.messages},
                                                                {FI_REMOTE_READ, &receive.reads},
                                                                {FI_REMOTE_WRITE, &receive.writes}}};
  for (const auto& [flag, count] : kinds) {
    require((flags & flag) == 0 || *count == nullptr, FI_EINVAL,
            "this kind of operation has a counter already");
  }
  counters_.emplace_back(counter);
  for (const auto& [flag, count] : kinds) {
    if ((flags & flag) != 0) *count = &counter.count;
  }
}

int Endpoint::control(int command, void* argument) {
  auto* const flags = static_cast<std::uint64_t*>(argument);
  switch (command) {
    case FI_ENABLE:
      enable();
      return FI_SUCCESS;
    case FI_GETOPSFLAG:
      *flags = direction_in(flags).default_flags;
      return FI_SUCCESS;
    case FI_SETOPSFLAG: {
      Direction& direction = direction_in(flags);
      direction.default_flags = *flags & ~(FI_TRANSMIT | FI_RECV);
      return FI_SUCCESS;
    }
    default:
      return -FI_ENOSYS;
  }
}

void Endpoint::enable() {
  require(bindings_.vector.has_value(), FI_ENOAV, "the endpoint has no address vector");
  require(!completion_queues_.empty(), FI_ENOCQ, "the endpoint has no completion queue");
  enabled_ = true;
  const Direction& receive = bindings_.receive;
  const std::uint64_t counted =
      (receive.reads != nullptr ? FI_REMOTE_READ : 0) | (receive.writes != nullptr ? FI_REMOTE_WRITE : 0);
  domain_->exposure.add_endpoint(bindings_.endpoint, {rights_in(caps_), rights_in(counted)});
}

void Endpoint::hear(const abi::Accessed& access) {
  if (enabled_) remote_access_.hear(access, domain_->exposure.find(access.place.key));
}

Direction& Endpoint::direction_in(const std::uint64_t* flags) {
  const std::uint64_t named = flags != nullptr ? *flags & (FI_TRANSMIT | FI_RECV) : 0;
  require(named == FI_TRANSMIT || named == FI_RECV, FI_EINVAL,
          "the flags need either FI_TRANSMIT or FI_RECV");
  return named == FI_TRANSMIT ? bindings_.transmit : bindings_.receive;
}

int Endpoint::get_option(int level, int name, void* value, std::size_t* length) const {
  if (!is_multi_receive_minimum(level, name)) return -FI_ENOPROTOOPT;
  require(value != nullptr && length != nullptr, FI_EINVAL, "an argument is null");
  if (std::exchange(*length, sizeof(std::size_t)) < sizeof(std::size_t)) return -FI_ETOOSMALL;
  *static_cast<std::size_t*>(value) = multi_receive_minimum_;
  return FI_SUCCESS;
}

int Endpoint::set_option(int level, int name, const void* value, std::size_t length) {
  if (!is_multi_receive_minimum(level, name)) return -FI_ENOPROTOOPT;
  require(value != nullptr && length == sizeof(std::size_t), FI_EINVAL, "the value must be a size_t");
  multi_receive_minimum_ = *static_cast<const std::size_t*>(value);
  return FI_SUCCESS;
}

int Endpoint::get_name(void* name, std::size_t* length) const {
  return write_name(name_of(port_.nic().rank(), bindings_.endpoint), name, length) ? FI_SUCCESS
                                                                                   : -FI_ETOOSMALL;
}

int Endpoint::join(const void* address, std::uint64_t flags, fid_mc** joined, void* context) {
  if ((flags & FI_COLLECTIVE) == 0) return -FI_ENOSYS;
  check_ready(bindings_.transmit);
  EventQueue* const events = event_queue_ ? &**event_queue_ : domain_->events;
  require(events != nullptr, FI_ENOEQ, "neither the endpoint nor its domain has an event queue");
  const auto& request = *static_cast<const fi_collective_addr*>(address);
  require(request.set != nullptr && joined != nullptr, FI_EINVAL, "an argument is null");
  const auto& set = static_cast<const AddressSet&>(*request.set);
  *joined = new Membership(collectives_, set, context);
  const auto announce = [events, event = fi_eq_entry{&(*joined)->fid, context}] {
    events->write(FI_JOIN_COMPLETE, &event, sizeof event, 0);
  };
  // Only a membership that the program manages itself may be joined without the others.
  if (set.has_key() || request.coll_addr == FI_ADDR_NOTAVAIL) {
    announce();
  } else {
    collectives_->await_members((*joined)->fi_addr, announce);
  }
  return FI_SUCCESS;
}

void Endpoint::check_ready(const Direction& direction) const {
  require(enabled_, FI_EOPBADSTATE, "the endpoint is not enabled");
  require(direction.queue != nullptr, FI_ENOCQ, "this direction has no completion queue");
}

Sender& Endpoint::sender() {
  check_ready(bindings_.transmit);
  return sender_;
}

RemoteAccess& Endpoint::remote_access() {
  check_ready(bindings_.transmit);
  return remote_access_;
}

Collectives& Endpoint::collectives() {
  check_ready(bindings_.transmit);
  return *collectives_;
}

ssize_t Endpoint::receive(const Buffers& into, fi_addr_t source, std::uint64_t tag, std::uint64_t ignore,
                          void* context, std::uint64_t flags) {
  check_ready(bindings_.receive);
  Pattern pattern{.tag = tag, .ignore = ignore};
  const bool names_source = source != FI_ADDR_UNSPEC && (flags & (FI_CLAIM | FI_PEEK)) != FI_CLAIM;
  if (names_source && (caps_ & FI_DIRECTED_RECV) != 0) pattern.source = bindings_.addresses().name_at(source);
  receiver_.post({pattern, into, context, flags, multi_receive_minimum_});
  return FI_SUCCESS;
}

ssize_t Endpoint::cancel(void* context) {
  check_ready(bindings_.receive);
  if (context != nullptr) receiver_.cancel(context);
  return FI_SUCCESS;
}

}  // namespace weir::provider
