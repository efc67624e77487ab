#include "bench/call.hpp"

namespace weir::bench {
namespace {

constexpr int root = 0;
constexpr int pingpong_tag = 1;

// In the order of hw::ElementType and hw::Operator.
const std::array mpi_types{MPI_INT8_T,        MPI_UINT8_T,       MPI_INT16_T, MPI_UINT16_T,
                           MPI_INT32_T,       MPI_UINT32_T,      MPI_INT64_T, MPI_UINT64_T,
                           MPI_DATATYPE_NULL, MPI_DATATYPE_NULL, MPI_FLOAT,   MPI_DOUBLE};
const std::array mpi_operators{MPI_SUM,  MPI_PROD, MPI_MIN,  MPI_MAX,  MPI_OP_NULL, MPI_OP_NULL,
                               MPI_LAND, MPI_LOR,  MPI_LXOR, MPI_BAND, MPI_BOR,     MPI_BXOR};

}  // namespace

Call::Call(const Plan& plan, const Layout& layout, MPI_Comm communicator, Buffers& buffers)
    : kind_(plan.kind),
      type_(mpi_types.at(static_cast<std::size_t>(plan.type))),
      op_(mpi_operators.at(static_cast<std::size_t>(plan.op))),
      communicator_(communicator),
      elements_(static_cast<int>(layout.elements())),
      given_(buffers.given.data()),
      taken_(buffers.taken.data()) {
  MPI_Comm_rank(communicator, &member_);
  block_ = static_cast<int>(layout.block(member_).count);
  if (pattern(kind_).blocks == Blocks::equal) return;
  if (kind_ == Kind::alltoallw) types_.assign(layout.members(), type_);
  const unsigned start_unit = kind_ == Kind::alltoallw ? hw::size_of(plan.type) : 1;
  for (unsigned peer = 0; peer < layout.members(); ++peer) {
    const Range range =
        pattern(kind_).is(Share::exchange) ? layout.exchanged(member_, peer) : layout.block(peer);
    counts_.push_back(static_cast<int>(range.count));
    starts_.push_back(static_cast<int>(range.first * start_unit));
  }
}

void Call::make(MPI_Request* request) const {
  const auto call = [&](auto blocking, auto non_blocking, auto... arguments) {
    request == nullptr ? blocking(arguments..., communicator_)
                       : non_blocking(arguments..., communicator_, request);
  };
  const int *counts = counts_.data(), *starts = starts_.data();
  switch (kind_) {
    case Kind::barrier:
      return call(MPI_Barrier, MPI_Ibarrier);
    case Kind::bcast:
      return call(MPI_Bcast, MPI_Ibcast, taken_, elements_, type_, root);
    case Kind::reduce:
      return call(MPI_Reduce, MPI_Ireduce, given_, taken_, elements_, type_, op_, root);
    case Kind::allreduce:
      return call(MPI_Allreduce, MPI_Iallreduce, given_, taken_, elements_, type_, op_);
    case Kind::gather:
      return call(MPI_Gather, MPI_Igather, given_, block_, type_, taken_, block_, type_, root);
    case Kind::gatherv:
      return call(MPI_Gatherv, MPI_Igatherv, given_, block_, type_, taken_, counts, starts, type_, root);
    case Kind::scatterv:
      return call(MPI_Scatterv, MPI_Iscatterv, given_, counts, starts, type_, taken_, block_, type_, root);
    case Kind::scatter:
      return call(MPI_Scatter, MPI_Iscatter, given_, block_, type_, taken_, block_, type_, root);
    case Kind::allgather:
      return call(MPI_Allgather, MPI_Iallgather, given_, block_, type_, taken_, block_, type_);
    case Kind::allgatherv:
      return call(MPI_Allgatherv, MPI_Iallgatherv, given_, block_, type_, taken_, counts, starts, type_);
    case Kind::reduce_scatter:
      return call(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, given_, taken_, block_, type_, op_);
    case Kind::reduce_scatterv:
      return call(MPI_Reduce_scatter, MPI_Ireduce_scatter, given_, taken_, counts, type_, op_);
    case Kind::alltoall:
      return call(MPI_Alltoall, MPI_Ialltoall, given_, block_, type_, taken_, block_, type_);
    case Kind::alltoallv:
      return call(MPI_Alltoallv, MPI_Ialltoallv, given_, counts, starts, type_, taken_, counts, starts,
                  type_);
    case Kind::alltoallw:
      return call(MPI_Alltoallw, MPI_Ialltoallw, given_, counts, starts, types_.data(), taken_, counts,
                  starts, types_.data());
    case Kind::scan:
      return call(MPI_Scan, MPI_Iscan, given_, taken_, elements_, type_, op_);
    case Kind::exscan:
      return call(MPI_Exscan, MPI_Iexscan, given_, taken_, elements_, type_, op_);
    case Kind::pingpong:
      return pingpong();
  }
}

void Call::pingpong() const {
  const int peer = 1 - member_;
  if (member_ == root) MPI_Send(given_, elements_, type_, peer, pingpong_tag, communicator_);
  MPI_Recv(taken_, elements_, type_, peer, pingpong_tag, communicator_, MPI_STATUS_IGNORE);
  if (member_ != root) MPI_Send(taken_, elements_, type_, peer, pingpong_tag, communicator_);
}

}  // namespace weir::bench
