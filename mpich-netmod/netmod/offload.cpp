#include "mpich-netmod/netmod/offload.hpp"

namespace weir::netmod {

using host::Collective;

// Built-in reductions count elements. The others count bytes, on which ranks with different layouts agree.
int Offload::post(const Network& network, const Group& group, int members, Listener& listener) const {
  fid_ep* const ep = network.endpoint();
  const fi_addr_t address = group.address();
  const host::Size unit = arithmetic.custom != nullptr ? 1 : problem.element;
  const std::size_t count = problem.bytes / unit / (host::has_blocks(problem.collective) ? members : 1);
  const fi_datatype type = arithmetic.datatype;
  const fi_op op = arithmetic.op;
  void* const context = listener.context();

  const auto post_uneven = [&]() -> ssize_t {
    std::vector<std::size_t> counts;
    for (const host::Size length : problem.lengths) counts.push_back(length / unit);
    const fi_weir_uneven_ops& uneven = network.uneven();
    switch (problem.collective) {
      case Collective::gather:
        return uneven.gather(ep, gives, takes, counts.data(), address, root, type, 0, context);
      case Collective::scatter:
        return uneven.scatter(ep, gives, takes, counts.data(), address, root, type, 0, context);
      case Collective::allgather:
        return uneven.allgather(ep, gives, takes, counts.data(), address, type, 0, context);
      default:
        return uneven.reduce_scatter(ep, gives, takes, counts.data(), address, type, op, 0, context);
    }
  };
  const auto post_even = [&]() -> ssize_t {
    switch (problem.collective) {
      case Collective::barrier:
        return fi_barrier(ep, address, context);
      case Collective::bcast:
        return fi_broadcast(ep, gives != nullptr ? const_cast<std::byte*>(gives) : takes, count, nullptr,
                            address, root, type, 0, context);
      case Collective::reduce:
        return fi_reduce(ep, gives, count, nullptr, takes, nullptr, address, root, type, op, 0, context);
      case Collective::allreduce:
        return fi_allreduce(ep, gives, count, nullptr, takes, nullptr, address, type, op, 0, context);
      case Collective::gather:
        return fi_gather(ep, gives, count, nullptr, takes, nullptr, address, root, type, 0, context);
      case Collective::scatter:
        return fi_scatter(ep, gives, count, nullptr, takes, nullptr, address, root, type, 0, context);
      case Collective::allgather:
        return fi_allgather(ep, gives, count, nullptr, takes, nullptr, address, type, 0, context);
      default:
        return fi_reduce_scatter(ep, gives, count, nullptr, takes, nullptr, address, type, op, 0, context);
    }
  };
  return static_cast<int>(-(problem.lengths.empty() ? post_even() : post_uneven()));
}

}  // namespace weir::netmod
