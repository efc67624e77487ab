#include "mpich-netmod/netmod/call.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace weir::netmod {
namespace {

using host::Collective;

// Which ranks use a buffer. On an intercommunicator, members and leaves are the group across from the root.
enum class Who : std::uint8_t { nobody, all, root, members, leaves };

// How many blocks it has.
enum class Blocks : std::uint8_t { one, peers, group, neighbors };

struct Side {
  Who who = Who::all;
  Blocks blocks = Blocks::one;
};

struct Shape {
  Collective collective;
  Side send, receive;
  bool sized_alike = true;  // any member's arguments give the whole length
};

constexpr Side block{};
constexpr Side from_each{Who::all, Blocks::peers};
constexpr Side at_root{Who::root, Blocks::peers};
constexpr Side at_members{Who::members};
constexpr Side for_group{Who::all, Blocks::group};
constexpr Side neighbors{Who::all, Blocks::neighbors};

// In the order of weir_collective.
constexpr auto shapes = std::to_array<Shape>({
    {Collective::barrier, {Who::nobody}, {Who::nobody}, false},
    {Collective::bcast, {Who::root}, {Who::leaves}},
    {Collective::reduce, at_members, {Who::root}},
    {Collective::allreduce, block, block},
    {Collective::gather, at_members, at_root},
    {Collective::gatherv, at_members, at_root, false},
    {Collective::scatter, at_root, at_members},
    {Collective::scatterv, at_root, at_members, false},
    {Collective::allgather, block, from_each},
    {Collective::allgatherv, block, from_each},
    {Collective::reduce_scatter_block, for_group, block},
    {Collective::reduce_scatter, for_group, for_group},
    {Collective::scan, block, block},
    {Collective::exscan, block, block},
    {Collective::alltoall, from_each, from_each},
    {Collective::alltoallv, from_each, from_each, false},
    {Collective::alltoallw, from_each, from_each, false},
    {Collective::neighbor_allgather, block, neighbors, false},
    {Collective::neighbor_allgatherv, block, neighbors, false},
    {Collective::neighbor_alltoall, neighbors, neighbors, false},
    {Collective::neighbor_alltoallv, neighbors, neighbors, false},
    {Collective::neighbor_alltoallw, neighbors, neighbors, false},
});
static_assert(shapes.size() == WEIR_NEIGHBOR_ALLTOALLW + 1);

bool uses(Who who, const weir_comm& comm, int root) {
  const bool is_root = root == (comm.inter ? MPI_ROOT : comm.rank);
  const bool is_member = !comm.inter || root >= 0;
  return who == Who::all || (who == Who::root && is_root) || (who == Who::members && is_member) ||
         (who == Who::leaves && is_member && !is_root);
}

int count_blocks(Blocks blocks, const weir_comm& comm, MPI_Comm handle, bool sending) {
  if (blocks == Blocks::one) return 1;
  if (blocks != Blocks::neighbors) return blocks == Blocks::peers ? comm.remote_size : comm.size;
  int sources = 0;
  int destinations = 0;
  check(mpich->neighbors(handle, &sources, &destinations));
  return sending ? destinations : sources;
}

// Copies one of the program's arrays, and points the arguments at the copy.
template <class Value>
std::span<const Value> keep(const Value*& array, int length, std::vector<Value>& copy) {
  if (array == nullptr) return {};
  copy.assign(array, array + length);
  array = copy.data();
  return copy;
}

}  // namespace

Call::Call(const weir_call& arguments)
    : arguments_(arguments),
      collective_(shapes.at(arguments.collective).collective),
      comm_(mpich->comm(arguments.comm)) {
  lay_out();
  // The program may free the type of an empty block, or never have made it.
  for (Arrays* const arrays : {&send_arrays_, &receive_arrays_}) {
    for (std::size_t block = 0; block < arrays->types.size(); ++block) {
      if (arrays->counts[block] == 0) arrays->types[block] = MPI_BYTE;
    }
  }
  bytes_ = std::max(gives_ ? gives_->bytes() : 0, takes_ ? takes_->bytes() : 0);
  hold(true);
}

Call::~Call() { hold(false); }

bool Call::has_root() const {
  const Shape& shape = shapes.at(arguments_.collective);
  return shape.send.who == Who::root || shape.receive.who == Who::root;
}

bool Call::empty() const {
  return bytes_ == 0 && !comm_.inter && shapes.at(arguments_.collective).sized_alike;
}

bool Call::is_plain() const {
  const auto is_plain_side = [&](const std::optional<Layout>& side) {
    return !side || is_predefined(side->type);
  };
  return arguments_.sendcounts == nullptr && arguments_.recvcounts == nullptr &&
         !host::has_private_lengths(collective_) && is_plain_side(gives_) && is_plain_side(takes_) &&
         (!host::reduces(collective_) || is_predefined(arguments_.op));
}

bool Call::has(const weir_call& arguments) const {
  const auto fields = [](const weir_call& call) {
    return std::tie(call.recvbuf, call.sendbuf, call.collective, call.form, call.comm, call.recvcount,
                    call.sendcount, call.recvtype, call.sendtype, call.op, call.root);
  };
  return fields(arguments) == fields(arguments_);
}

void Call::lay_out() {
  weir_call& call = arguments_;
  const Shape& shape = shapes.at(call.collective);
  const bool in_place = call.sendbuf == MPI_IN_PLACE;

  if (uses(shape.receive.who, comm_, call.root) && call.recvbuf != MPI_IN_PLACE) {
    const int blocks = count_blocks(shape.receive.blocks, comm_, call.comm, false);
    takes_ = {call.recvbuf,
              call.recvcount,
              call.recvtype,
              blocks,
              keep(call.recvcounts, blocks, receive_arrays_.counts),
              keep(call.rdispls, blocks, receive_arrays_.displacements),
              keep(call.recvtypes, blocks, receive_arrays_.types)};
  }
  if (!uses(shape.send.who, comm_, call.root)) return;

  const int blocks = count_blocks(shape.send.blocks, comm_, call.comm, true);
  if (host::reduces(collective_) ||
      collective_ == Collective::bcast) {  // one count and type serve both sides
    const bool one_buffer = in_place || collective_ == Collective::bcast;
    gives_ = {one_buffer ? call.recvbuf : call.sendbuf, call.recvcount, call.recvtype, blocks,
              receive_arrays_.counts};
    if (collective_ == Collective::reduce_scatter) {
      takes_ = {call.recvbuf, call.recvcounts[comm_.rank], call.recvtype};
    }
  } else if (!in_place) {
    gives_ = {call.sendbuf,
              call.sendcount,
              call.sendtype,
              blocks,
              keep(call.sendcounts, blocks, send_arrays_.counts),
              keep(call.sdispls, blocks, send_arrays_.displacements),
              keep(call.sendtypes, blocks, send_arrays_.types)};
  } else if (shape.send.blocks == Blocks::one && takes_) {
    gives_ = takes_->block(comm_.rank);
  }
}

void Call::hold(bool held) const {
  // A handle of 0 is an argument that the call lacks.
  const auto hold_type = [&](MPI_Datatype type) {
    if (type != 0 && type != MPI_DATATYPE_NULL) mpich->hold_type(type, held);
  };
  for (const std::optional<Layout>* side : {&gives_, &takes_}) {
    if (!side->has_value()) continue;
    const Layout& layout = **side;
    hold_type(layout.type);
    for (const MPI_Datatype type : layout.types) hold_type(type);
  }
  if (host::reduces(collective_) && (gives_ || takes_)) mpich->hold_op(arguments_.op, held);
}

}  // namespace weir::netmod
