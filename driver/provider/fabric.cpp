#include "driver/provider/fabric.hpp"

#include "driver/provider/address_vector.hpp"
#include "driver/provider/completion_queue.hpp"
#include "driver/provider/endpoint.hpp"
#include "driver/provider/event_queue.hpp"
#include "driver/provider/info.hpp"
#include "driver/provider/layout.hpp"
#include "driver/provider/memory_region.hpp"
#include "driver/provider/poll_set.hpp"

namespace weir::provider {
namespace {

int open_poll_set(Domain& domain, fi_poll_attr* attributes, fid_poll** opened) {
  require(attributes != nullptr && opened != nullptr, FI_EINVAL, "an argument is null");
  *opened = new PollSet(domain, *attributes);
  return FI_SUCCESS;
}

int query_collective(Domain& domain, fi_collective_op collective, fi_collective_attr* attributes,
                     std::uint64_t /*flags*/) {
  require(attributes != nullptr, FI_EINVAL, "the attributes are null");
  const auto kind = kind_of(collective);
  if (!kind) return -FI_EOPNOTSUPP;
  const auto element =
      element_of(domain.live_port().nic().switches(), *kind, attributes->op, attributes->datatype);
  if (!element) return -FI_EOPNOTSUPP;
  const bool has_data = *kind != hw::Collective::barrier;
  attributes->datatype_attr = {.count = has_data ? abi::max_length / element->bytes : 0,
                               .size = has_data ? element->bytes : 0};
  attributes->max_members = domain.ranks();
  attributes->mode = 0;
  return FI_SUCCESS;
}

fi_ops object_ops{.size = sizeof(fi_ops),
                  .close = entry<"fi_close", &close_object<Domain>>,
                  .bind = entry<"fi_domain_bind", &Domain::bind>,
                  .control = entry<"fi_control", control_keys>,
                  .ops_open = unsupported};

fi_ops_domain domain_ops{.size = sizeof(fi_ops_domain),
                         .av_open = entry<"fi_av_open", &open_object<AddressVector, Domain, fi_av_attr>>,
                         .cq_open = entry<"fi_cq_open", &open_object<CompletionQueue, Domain, fi_cq_attr>>,
                         .endpoint = entry<"fi_endpoint", &open_object<Endpoint, Domain, fi_info>>,
                         .scalable_ep = unsupported,
                         .cntr_open = entry<"fi_cntr_open", &open_object<Counter, Domain, fi_cntr_attr>>,
                         .poll_open = entry<"fi_poll_open", open_poll_set>,
                         .stx_ctx = unsupported,
                         .srx_ctx = unsupported,
                         .query_atomic = unsupported,
                         .query_collective = entry<"fi_query_collective", query_collective>};

fi_ops_fabric fabric_ops{.size = sizeof(fi_ops_fabric),
                         .domain = entry<"fi_domain", &open_object<Domain, Fabric, fi_info>>,
                         .passive_ep = unsupported,
                         .eq_open = entry<"fi_eq_open", &open_object<EventQueue, Fabric, fi_eq_attr>>,
                         .wait_open = unsupported,
                         .trywait = unsupported};

}  // namespace

Fabric::Fabric(void* context) : Object(FI_CLASS_FABRIC, context, close_only<Fabric>) { ops = &fabric_ops; }

Domain::Domain(Fabric& fabric, const fi_info& info, void* context)
    : Object(FI_CLASS_DOMAIN, context, object_ops),
      exposure(fabric.port.get()),
      fabric_(fabric),
      region_mode_(info.domain_attr != nullptr ? info.domain_attr->mr_mode : 0) {
  require(satisfies(info), FI_EINVAL, "the fi_info asks for more than the provider offers");
  ops = &domain_ops;
  mr = &registration_ops;
}

void Domain::shut_down() const {
  if (events != nullptr) --events->users;
}

int Domain::bind(fid_t other, std::uint64_t flags) {
  require(other != nullptr && other->fclass == FI_CLASS_EQ, FI_EINVAL, "only an event queue can be bound");
  require(events == nullptr, FI_EINVAL, "the domain has an event queue already");
  events = &object_of<EventQueue>(other);
  ++events->users;
  announces_regions = (flags & FI_REG_MR) != 0;
  return FI_SUCCESS;
}

Port& Domain::live_port() const {
  require(port() != nullptr, FI_ENODEV, "this process has no NIC: start it with `weir run`");
  return *port();
}

bool Domain::uses_virtual_addresses() const { return (region_mode_ & (FI_MR_BASIC | FI_MR_VIRT_ADDR)) != 0; }
bool Domain::chooses_keys() const { return (region_mode_ & FI_MR_BASIC) != 0; }

}  // namespace weir::provider
