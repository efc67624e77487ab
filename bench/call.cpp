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
  for (unsigned member = 0; member < layout.members(); ++member) {
    counts_.push_back(static_cast<int>(layout.block(member).count));
    starts_.push_back(static_cast<int>(layout.block(member).first));
  }
}

void Call::make(MPI_Request* request) const {
  const auto call = [&](auto blocking, auto non_blocking, auto... arguments) {
    request == nullptr ? blocking(arguments..., communicator_)
                       : non_blocking(arguments..., communicator_, request);
  };
  const int block = counts_[member_];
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
      return call(MPI_Gather, MPI_Igather, given_, block, type_, taken_, block, type_, root);
    case Kind::scatter:
      return call(MPI_Scatter, MPI_Iscatter, given_, block, type_, taken_, block, type_, root);
    case Kind::allgather:
      return call(MPI_Allgather, MPI_Iallgather, given_, block, type_, taken_, block, type_);
    case Kind::allgatherv:
      return call(MPI_Allgatherv, MPI_Iallgatherv, given_, block, type_, taken_, counts_.data(),
                  starts_.data(), type_);
    case Kind::reduce_scatter:
      return call(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, given_, taken_, block, type_, op_);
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
