#include "mpich-netmod/netmod/host_call.hpp"

namespace weir::netmod {

HostCall::HostCall(const Call& call) : arguments_(call.arguments()) {
  if (call.collective() != host::Collective::allgatherv || call.comm().inter) return;
  const std::optional<Layout>& gives = call.gives();
  const std::optional<Layout>& takes = call.takes();
  if (gives && takes) gather_bytes(*gives, *takes);
}

void HostCall::gather_bytes(const Layout& gives, const Layout& takes) {
  const weir_type type = mpich->type(takes.type);
  MPI_Aint total = 0;
  for (int block = 0; block < takes.blocks; ++block) {
    displacements_.push_back(type.contiguous ? type.true_lb + takes.displacements[block] * type.extent
                                             : total);
    total += counts_.emplace_back(takes.counts[block] * type.size);
  }
  arguments_.recvtype = MPI_BYTE;
  arguments_.recvcounts = counts_.data();
  arguments_.rdispls = displacements_.data();
  if (type.contiguous) return;

  packed_ = Packed(takes);
  arguments_.recvbuf = packed_.data();
  arguments_.sendbuf = gives.buffer;  // which resolves MPI_IN_PLACE
  arguments_.sendcount = gives.count;
  arguments_.sendtype = gives.type;
}

}  // namespace weir::netmod
