#include "driver/provider/fabric.hpp"

#include "driver/provider/address_vector.hpp"
#include "driver/provider/completion_queue.hpp"
#include "driver/provider/endpoint.hpp"
#include "driver/provider/event_queue.hpp"
#include "driver/provider/info.hpp"
#include "driver/provider/layout.hpp"

namespace weir::provider {
namespace {

// The NIC reaches all of a process's memory, so a region is only a handle.
class MemoryRegion : public Object<fid_mr> {
 public:
  MemoryRegion(Domain& domain, const fi_mr_attr& attributes, void* context)
      : Object(FI_CLASS_MR, context, close_only<MemoryRegion>), domain_(domain) {
    key = attributes.requested_key;
  }

 private:
  Use<Domain> domain_;
};

int register_described(Domain& domain, const fi_mr_attr* attributes, std::uint64_t /*flags*/,
                       fid_mr** opened) {
  return open_object<MemoryRegion>(domain, attributes, opened,
                                   attributes != nullptr ? attributes->context : nullptr);
}

int register_memory(Domain& domain, const void* /*memory*/, std::size_t /*count*/, std::uint64_t /*access*/,
                    std::uint64_t /*offset*/, std::uint64_t key, std::uint64_t flags, fid_mr** opened,
                    void* context) {
  const fi_mr_attr attributes{.requested_key = key, .context = context};
  return register_described(domain, &attributes, flags, opened);
}

int query_collective(Domain& domain, fi_collective_op collective, fi_collective_attr* attributes,
                     std::uint64_t /*flags*/) {
  require(attributes != nullptr, FI_EINVAL, "the attributes are null");
  const auto kind = kind_of(collective);
  if (!kind) return -FI_EOPNOTSUPP;
  const auto element = element_of(domain.nic().switches(), *kind, attributes->op, attributes->datatype);
  if (!element) return -FI_EOPNOTSUPP;
  const bool has_data = *kind != hw::Collective::barrier;
  attributes->datatype_attr = {.count = has_data ? abi::max_length / element->bytes : 0,
                               .size = has_data ? element->bytes : 0};
  attributes->max_members = domain.ranks();
  attributes->mode = 0;
  return FI_SUCCESS;
}

fi_ops_mr registration_ops{.size = sizeof(fi_ops_mr),
                           .reg = entry<"fi_mr_reg", register_memory>,
                           .regv = entry<"fi_mr_regv", register_memory>,
                           .regattr = entry<"fi_mr_regattr", register_described>};

fi_ops_domain domain_ops{.size = sizeof(fi_ops_domain),
                         .av_open = entry<"fi_av_open", &open_object<AddressVector, Domain, fi_av_attr>>,
                         .cq_open = entry<"fi_cq_open", &open_object<CompletionQueue, Domain, fi_cq_attr>>,
                         .endpoint = entry<"fi_endpoint", &open_object<Endpoint, Domain, fi_info>>,
                         .scalable_ep = unsupported,
                         .cntr_open = unsupported,
                         .poll_open = unsupported,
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
    : Object(FI_CLASS_DOMAIN, context, close_only<Domain>), fabric_(fabric), nic_(driver::QueuePair::open()) {
  require(satisfies(info), FI_EINVAL, "the fi_info asks for more than the provider offers");
  ops = &domain_ops;
  mr = &registration_ops;
}

driver::QueuePair& Domain::nic() const {
  require(nic_ != nullptr, FI_ENODEV, "this process has no NIC: start it with `weir run`");
  return *nic_;
}

}  // namespace weir::provider
