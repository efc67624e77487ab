#include "mpich-netmod/netmod/staging.hpp"

#include <utility>

namespace weir::netmod {
namespace {

using host::Collective;
using host::Size;

// Blocks that are each in one piece stay where they are, whatever lies between them. Gives their base.
std::byte* locate_blocks(const Layout& layout, Packed& packed, std::vector<host::Extent>& extents) {
  extents.resize(layout.blocks);
  bool contiguous = true;
  for (int index = 0; index < layout.blocks; ++index) {
    if (layout.count_in(index) == 0) continue;
    const Layout block = layout.block(index);
    const weir_type type = mpich->type(block.type);
    contiguous = contiguous && type.contiguous;
    const auto distance =
        reinterpret_cast<std::intptr_t>(block.buffer) - reinterpret_cast<std::intptr_t>(layout.buffer);
    extents[index] = {distance + type.true_lb, block.count * type.size};
  }
  if (contiguous) return static_cast<std::byte*>(const_cast<void*>(layout.buffer));

  Size offset = 0;
  for (host::Extent& extent : extents) extent.offset = std::exchange(offset, offset + extent.bytes);
  packed = Packed(layout);
  return packed.data();
}

}  // namespace

host::Problem shared_problem(const Call& call, const Arithmetic& arithmetic) {
  const Collective collective = call.collective();
  host::Problem problem{.collective = collective,
                        .element = arithmetic.element,
                        .root = call.has_root() ? call.arguments().root : 0,
                        .ordered = !arithmetic.commutes};
  if (host::has_private_lengths(collective) || call.comm().inter || call.empty()) return problem;

  const auto travelling = [&](Size bytes) {
    return arithmetic.element == arithmetic.mpi_element ? bytes
                                                        : bytes / arithmetic.mpi_element * arithmetic.element;
  };
  problem.bytes = travelling(static_cast<Size>(call.bytes()));
  if ((collective == Collective::gather || collective == Collective::scatter) &&
      call.comm().rank != problem.root) {
    problem.bytes *= call.comm().size;
  }
  const std::optional<Layout>& whole = collective == Collective::allgatherv ? call.takes() : call.gives();
  if (whole && !whole->counts.empty()) {
    const Size size = travelling(mpich->type(whole->type).size);
    for (const MPI_Aint count : whole->counts) problem.lengths.push_back(count * size);
  }
  return problem;
}

Staging::Staging(const Call& call, Packing packing, host::Problem& problem) {
  const std::optional<Layout>&gives = call.gives(), &takes = call.takes();
  const Collective collective = call.collective();
  if (host::has_private_lengths(collective)) {
    if (gives) input_ = locate_blocks(*gives, gives_, problem.gives);
    if (takes) output_ = locate_blocks(*takes, takes_, problem.takes);
  } else {
    if (gives) input_ = (gives_ = Packed(*gives, packing)).data();
    // An exclusive scan gives its first rank nothing.
    const bool is_spared = collective == Collective::exscan && call.comm().rank == 0;
    if (takes && !is_spared) output_ = (takes_ = Packed(*takes, packing)).data();
  }

  // An argument that MPI ignores at this rank may be MPI_IN_PLACE too.
  if (collective == Collective::scatter || collective == Collective::scatterv) {
    problem.in_place = gives && call.arguments().recvbuf == MPI_IN_PLACE;
  } else if (call.arguments().sendbuf == MPI_IN_PLACE) {
    gives_what_it_takes_ = !gives;
    // Copies of the two sides lie apart.
    problem.in_place = !gives || (!gives_.is_copy() && !takes_.is_copy());
  }
  if ((problem.in_place && host::reduces(collective)) || (collective == Collective::bcast && gives)) {
    output_ = input_;
  }
}

void Staging::pack() const { (gives_what_it_takes_ ? takes_ : gives_).pack(); }

void Staging::deliver() const { takes_.unpack(); }

}  // namespace weir::netmod
