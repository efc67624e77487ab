#include "mpich-netmod/netmod/widening.hpp"

#include "driver/clock/rank.h"

namespace weir::netmod {

// A call with no operator has 0 for one. On an intercommunicator, MPI ignores the arguments of a root's
// peers.
std::unique_ptr<Widening> Widening::of(const weir_call& arguments) {
  const CustomOperator* const custom = find_custom(arguments.op);
  if (custom == nullptr || (arguments.collective == WEIR_REDUCE && arguments.root == MPI_PROC_NULL))
    return nullptr;
  return custom->takes_as_values(arguments.recvtype) ? std::make_unique<Widening>(arguments, *custom)
                                                     : nullptr;
}

Widening::Widening(const weir_call& arguments, const CustomOperator& custom)
    : call_(arguments), twin_(custom.twin), wide_(call_.arguments()) {
  const auto room_for = [&](const std::optional<Layout>& side) {
    return std::vector<std::byte>(side ? side->elements() * twin_.table().partial_bytes : 0);
  };
  given_ = room_for(call_.gives());
  taken_ = room_for(call_.takes());
  wide_.sendbuf = given_.data();
  wide_.recvbuf = taken_.data();
  wide_.recvtype = custom.partial;
}

void Widening::widen() {
  const std::optional<Layout>& gives = call_.gives();
  if (!gives) return;
  twin_.widen(gives->buffer, 1, gives->elements(), given_.data());
  weir_rank_charge_copy(given_.size(), 0);
}

// An exclusive scan gives its first rank nothing.
void Widening::narrow() const {
  const std::optional<Layout>& takes = call_.takes();
  if (!takes || (call_.collective() == host::Collective::exscan && call_.comm().rank == 0)) return;
  twin_.narrow(taken_.data(), takes->elements(), const_cast<void*>(takes->buffer));
  weir_rank_charge_copy(taken_.size(), 0);
}

}  // namespace weir::netmod
