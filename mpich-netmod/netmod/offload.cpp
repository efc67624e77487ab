#include "mpich-netmod/netmod/offload.hpp"

namespace weir::netmod {

using host::Collective;

Offload::Offload(const Call& call, const Arithmetic& arithmetic) : call_(call), arithmetic_(arithmetic) {
  if (const auto& layout = call.takes()) {
    takes_ = Packed(*layout, arithmetic.packing);
    whole_ = *layout;
  }
  if (const auto& layout = call.gives()) {
    gives_ = Packed(*layout, arithmetic.packing);
    gives_.pack();
    if (layout->blocks >= whole_.blocks) whole_ = *layout;
  }
}

// Reductions count elements. The others count bytes, on which ranks with different layouts agree.
std::size_t Offload::count_in(int block) const {
  const MPI_Aint count = whole_.count_in(block);
  return host::reduces(call_.collective()) ? count : count * mpich->type(whole_.type).size;
}

std::vector<std::size_t> Offload::counts() const {
  std::vector<std::size_t> all(whole_.blocks);
  for (int block = 0; block < whole_.blocks; ++block) all[block] = count_in(block);
  return all;
}

int Offload::post(const Network& network, const Group& group, Listener& listener) const {
  fid_ep* const ep = network.endpoint();
  const fi_addr_t address = group.address();
  const fi_addr_t root =
      call_.has_root() ? mpich->world_rank(call_.arguments().comm, call_.arguments().root) : 0;
  std::byte* const in = gives_.data();
  std::byte* const out = takes_.data();
  const std::size_t count = count_in(0);
  const fi_datatype type = arithmetic_.datatype;
  const fi_op op = arithmetic_.op;
  void* const context = listener.context();

  const auto post_it = [&]() -> ssize_t {
    switch (call_.collective()) {
      case Collective::barrier:
        return fi_barrier(ep, address, context);
      case Collective::bcast:
        return fi_broadcast(ep, call_.gives() ? in : out, count, nullptr, address, root, type, 0, context);
      case Collective::reduce:
        return fi_reduce(ep, in, count, nullptr, out, nullptr, address, root, type, op, 0, context);
      case Collective::allreduce:
        return fi_allreduce(ep, in, count, nullptr, out, nullptr, address, type, op, 0, context);
      case Collective::gather:
        return fi_gather(ep, in, count, nullptr, out, nullptr, address, root, type, 0, context);
      case Collective::scatter:
        return fi_scatter(ep, in, count, nullptr, out, nullptr, address, root, type, 0, context);
      case Collective::allgather:
        return fi_allgather(ep, in, count, nullptr, out, nullptr, address, type, 0, context);
      case Collective::allgatherv:
        return network.uneven().allgather(ep, in, out, counts().data(), address, type, 0, context);
      case Collective::reduce_scatter_block:
        return fi_reduce_scatter(ep, in, count, nullptr, out, nullptr, address, type, op, 0, context);
      case Collective::reduce_scatter:
        return network.uneven().reduce_scatter(ep, in, out, counts().data(), address, type, op, 0, context);
      default:
        return -FI_EOPNOTSUPP;
    }
  };
  return static_cast<int>(-post_it());
}

}  // namespace weir::netmod
