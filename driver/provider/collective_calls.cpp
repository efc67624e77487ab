// The calls of fi_collective and of fi_ext_weir.h, each reduced to a Call.
#include "driver/provider/endpoint.hpp"

namespace weir::provider {
namespace {

using std::size_t;
using std::uint64_t;
using Kind = hw::Collective;

ssize_t barrier_with_flags(Endpoint& endpoint, fi_addr_t group, uint64_t flags, void* context) {
  return endpoint.collectives().start({Kind::barrier, group, flags, context});
}

ssize_t barrier(Endpoint& endpoint, fi_addr_t group, void* context) {
  return barrier_with_flags(endpoint, group, 0, context);
}

ssize_t broadcast(Endpoint& endpoint, void* buffer, size_t count, void* /*descriptor*/, fi_addr_t group,
                  fi_addr_t root, fi_datatype datatype, uint64_t flags, void* context) {
  return endpoint.collectives().start(
      {Kind::bcast, group, flags, context, buffer, buffer, count, datatype, FI_NOOP, root});
}

ssize_t reduce(Endpoint& endpoint, const void* buffer, size_t count, void* /*descriptor*/, void* result,
               void* /*result_descriptor*/, fi_addr_t group, fi_addr_t root, fi_datatype datatype, fi_op op,
               uint64_t flags, void* context) {
  return endpoint.collectives().start(
      {Kind::reduce, group, flags, context, buffer, result, count, datatype, op, root});
}

template <Kind Which>
ssize_t without_root(Endpoint& endpoint, const void* buffer, size_t count, void* /*descriptor*/, void* result,
                     void* /*result_descriptor*/, fi_addr_t group, fi_datatype datatype, fi_op op,
                     uint64_t flags, void* context) {
  return endpoint.collectives().start({Which, group, flags, context, buffer, result, count, datatype, op});
}

template <Kind Which>
ssize_t without_operator(Endpoint& endpoint, const void* buffer, size_t count, void* /*descriptor*/,
                         void* result, void* /*result_descriptor*/, fi_addr_t group, fi_addr_t root,
                         fi_datatype datatype, uint64_t flags, void* context) {
  return endpoint.collectives().start(
      {Which, group, flags, context, buffer, result, count, datatype, FI_NOOP, root});
}

ssize_t allgather(Endpoint& endpoint, const void* buffer, size_t count, void* /*descriptor*/, void* result,
                  void* /*result_descriptor*/, fi_addr_t group, fi_datatype datatype, uint64_t flags,
                  void* context) {
  return endpoint.collectives().start(
      {Kind::allgather, group, flags, context, buffer, result, count, datatype});
}

template <Kind Which>
ssize_t uneven(Endpoint& endpoint, const void* buffer, void* result, const size_t* counts, fi_addr_t group,
               fi_datatype datatype, fi_op op, uint64_t flags, void* context) {
  require(counts != nullptr, FI_EINVAL, "the counts are null");
  return endpoint.collectives().start(
      {Which, group, flags, context, buffer, result, 0, datatype, op, std::nullopt, counts});
}

ssize_t uneven_allgather(Endpoint& endpoint, const void* buffer, void* result, const size_t* counts,
                         fi_addr_t group, fi_datatype datatype, uint64_t flags, void* context) {
  return uneven<Kind::allgather>(endpoint, buffer, result, counts, group, datatype, FI_NOOP, flags, context);
}

template <Kind Which>
ssize_t uneven_with_root(Endpoint& endpoint, const void* buffer, void* result, const size_t* counts,
                         fi_addr_t group, fi_addr_t root, fi_datatype datatype, uint64_t flags,
                         void* context) {
  require(counts != nullptr, FI_EINVAL, "the counts are null");
  return endpoint.collectives().start(
      {Which, group, flags, context, buffer, result, 0, datatype, FI_NOOP, root, counts});
}

}  // namespace

fi_ops_collective collective_ops{
    .size = sizeof(fi_ops_collective),
    .barrier = entry<"fi_barrier", barrier>,
    .broadcast = entry<"fi_broadcast", broadcast>,
    .alltoall = unsupported,
    .allreduce = entry<"fi_allreduce", &without_root<Kind::allreduce>>,
    .allgather = entry<"fi_allgather", allgather>,
    .reduce_scatter = entry<"fi_reduce_scatter", &without_root<Kind::reduce_scatter>>,
    .reduce = entry<"fi_reduce", reduce>,
    .scatter = entry<"fi_scatter", &without_operator<Kind::scatter>>,
    .gather = entry<"fi_gather", &without_operator<Kind::gather>>,
    .msg = unsupported,
    .barrier2 = entry<"fi_barrier2", barrier_with_flags>};

fi_weir_uneven_ops uneven_ops{.size = sizeof(fi_weir_uneven_ops),
                              .allgather = entry<"uneven allgather", uneven_allgather>,
                              .reduce_scatter = entry<"uneven reduce_scatter", &uneven<Kind::reduce_scatter>>,
                              .gather = entry<"uneven gather", &uneven_with_root<Kind::gather>>,
                              .scatter = entry<"uneven scatter", &uneven_with_root<Kind::scatter>>};

}  // namespace weir::provider
