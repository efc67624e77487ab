#include "tests/mpi/cases/trial.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace weir::test {
namespace {

constexpr std::size_t guard_bytes = 32;
constexpr std::byte guard{0xa5};

bool is_uneven(Kind kind) { return kind == Kind::allgatherv || kind == Kind::reduce_scatter; }
bool gathers(Kind kind) {
  return kind == Kind::gather || kind == Kind::allgather || kind == Kind::allgatherv;
}
bool scatters(Kind kind) {
  return kind == Kind::scatter || kind == Kind::reduce_scatter_block || kind == Kind::reduce_scatter;
}

}  // namespace

bool reduces(Kind kind) {
  return kind == Kind::reduce || kind == Kind::allreduce || (scatters(kind) && kind != Kind::scatter);
}

Trial::Trial(MPI_Comm comm, const Plan& plan)
    : comm_(comm), plan_(plan), rank_(rank_in(comm)), size_(size_of(comm)) {
  const Kind kind = plan.kind;
  Random shared(plan.seed);
  Random own(plan.seed * 1000 + rank_);
  for (int member = 0; member < size_; ++member) {
    counts_.narrow.push_back(is_uneven(kind) && member != plan.root ? shared() % (plan.count + 1)
                                                                    : plan.count);
  }

  // Only an allgatherv can have its blocks in any order, with gaps.
  const bool shuffled = kind == Kind::allgatherv && plan.derived && own() % 4 != 0;
  std::vector<int> order(size_);
  std::iota(order.begin(), order.end(), 0);
  if (shuffled) std::ranges::shuffle(order, own);
  displacements_.narrow.resize(size_);
  for (const int member : order) {
    displacements_.narrow[member] = total_ += shuffled ? own() % 3 : 0;
    total_ += counts_.narrow[member];
  }
  counts_.counts.assign(counts_.narrow.begin(), counts_.narrow.end());
  displacements_.addresses.assign(displacements_.narrow.begin(), displacements_.narrow.end());

  const bool is_root = rank_ == plan.root;
  const bool rooted = kind == Kind::reduce || kind == Kind::gather || kind == Kind::scatter;
  in_place_ = plan.in_place && kind != Kind::bcast && (is_root || !rooted);
  const int block = counts_.narrow[rank_];
  const bool sends = kind == Kind::scatter ? is_root : kind != Kind::bcast && !in_place_;
  const bool receives = kind == Kind::scatter ? !in_place_ : is_root || !rooted;
  if (sends) make_buffer(send_, scatters(kind) ? total_ : block, own);
  if (receives) make_buffer(receive_, gathers(kind) || (scatters(kind) && in_place_) ? total_ : block, own);
  if (plan.form == Form::persistent) call();
}

Trial::~Trial() {
  if (request_ != MPI_REQUEST_NULL) MPI_Request_free(&request_);
}

void Trial::make_buffer(Buffer& buffer, int elements, Random& random) const {
  const MPI_Datatype plain = plan_.element->type;
  const auto extent = static_cast<MPI_Aint>(plan_.element->extent);
  const int style = plan_.derived && !reduces(plan_.kind) && plan_.kind != Kind::barrier ? random() % 4 : 0;
  buffer.type = plain;
  if (style == 1) {  // contiguous, but not at the buffer's address
    const MPI_Aint shift = 2 * extent;
    buffer.shift = 2;
    MPI_Type_create_hindexed_block(1, 1, &shift, plain, &buffer.type);
  } else if (style == 2 && !is_uneven(plan_.kind) && plan_.count > 0) {  // a block is one strided vector
    MPI_Datatype vector = MPI_DATATYPE_NULL;
    buffer.stride = 3;
    buffer.elements_an_item = plan_.count;
    MPI_Type_vector(plan_.count, 1, 3, plain, &vector);
    MPI_Type_create_resized(vector, 0, extent * 3 * plan_.count, &buffer.type);
    MPI_Type_free(&vector);
  } else if (style != 0) {
    buffer.stride = 2;
    MPI_Type_create_resized(plain, 0, 2 * extent, &buffer.type);
  }
  if (style != 0) MPI_Type_commit(&buffer.type);
  buffer.memory.resize(2 * guard_bytes + (buffer.shift + elements * buffer.stride) * extent);
}

void Trial::place(Buffer& buffer, Bytes& image, int at, const Bytes& values, int from, int count) const {
  const std::size_t extent = plan_.element->extent;
  for (int i = 0; i < count && !image.empty(); ++i) {
    std::memcpy(&image.at(guard_bytes + (buffer.shift + (at + i) * buffer.stride) * extent),
                &values.at((from + i) * extent), extent);
  }
}

Trial::Bytes Trial::values_of(int member, int count) const {
  Random random((plan_.seed * 100 + round_) * 10000 + member);
  Bytes values(count * plan_.element->extent, guard);
  for (int i = 0; i < count; ++i) plan_.element->generate(random, &values[i * plan_.element->extent]);
  return values;
}

void Trial::fill() {
  const Kind kind = plan_.kind;
  const int block = counts_.narrow[rank_];
  const int start = displacements_.narrow[rank_];
  const int given = scatters(kind) ? total_ : block;
  for (Buffer* buffer : {&send_, &receive_}) std::ranges::fill(buffer->memory, guard);

  const bool one_buffer = kind == Kind::bcast ? rank_ == plan_.root : in_place_ && kind != Kind::scatter;
  Buffer& input = one_buffer ? receive_ : send_;
  if (kind != Kind::barrier)
    place(input, input.memory, one_buffer && gathers(kind) ? start : 0, values_of(rank_, given), 0, given);
  for (Buffer* buffer : {&send_, &receive_}) buffer->expected = buffer->memory;

  if (gathers(kind)) {
    for (int member = 0; member < size_; ++member) {
      const int count = counts_.narrow[member];
      place(receive_, receive_.expected, displacements_.narrow[member], values_of(member, count), 0, count);
    }
  } else if (kind != Kind::barrier) {
    Bytes result = values_of(reduces(kind) ? 0 : plan_.root, given);
    for (int member = 1; reduces(kind) && member < size_; ++member) {
      const Bytes other = values_of(member, given);
      for (std::size_t at = 0; at < result.size(); at += plan_.element->extent) {
        plan_.element->combine(plan_.op, &result[at], &other[at]);
      }
    }
    place(receive_, receive_.expected, 0, result, scatters(kind) ? start : 0, block);
  }
}

#define CALL_SIZED(now, later, init, ...)                                          \
  (plan_.form == Form::persistent    ? init(__VA_ARGS__, MPI_INFO_NULL, &request_) \
   : plan_.form == Form::nonblocking ? later(__VA_ARGS__, &request_)               \
                                     : now(__VA_ARGS__))
#define CALL(name, i_name, ...)                                                                        \
  (plan_.large ? CALL_SIZED(MPI_##name##_c, MPI_##i_name##_c, MPI_##name##_init_c, __VA_ARGS__, comm_) \
               : CALL_SIZED(MPI_##name, MPI_##i_name, MPI_##name##_init, __VA_ARGS__, comm_))

void Trial::call() {
  const auto address = [&](Buffer& buffer) -> void* {
    if (!buffer.memory.empty()) return &buffer.memory[guard_bytes];
    return in_place_ ? MPI_IN_PLACE : nullptr;
  };
  void* const in = address(send_);
  void* const out = address(receive_);
  const int sent = counts_.narrow[rank_] / send_.elements_an_item;
  const int received = counts_.narrow[rank_] / receive_.elements_an_item;
  const MPI_Datatype type = plan_.element->type;
  const int root = plan_.root;

  switch (plan_.kind) {
    case Kind::barrier:
      CALL_SIZED(MPI_Barrier, MPI_Ibarrier, MPI_Barrier_init, comm_);
      break;
    case Kind::bcast:
      CALL(Bcast, Ibcast, out, received, receive_.type, root);
      break;
    case Kind::reduce:
      CALL(Reduce, Ireduce, in, out, plan_.count, type, plan_.op, root);
      break;
    case Kind::allreduce:
      CALL(Allreduce, Iallreduce, in, out, plan_.count, type, plan_.op);
      break;
    case Kind::gather:
      CALL(Gather, Igather, in, sent, send_.type, out, received, receive_.type, root);
      break;
    case Kind::scatter:
      CALL(Scatter, Iscatter, in, sent, send_.type, out, received, receive_.type, root);
      break;
    case Kind::allgather:
      CALL(Allgather, Iallgather, in, sent, send_.type, out, received, receive_.type);
      break;
    case Kind::allgatherv:
      CALL(Allgatherv, Iallgatherv, in, sent, send_.type, out, counts_, displacements_, receive_.type);
      break;
    case Kind::reduce_scatter_block:
      CALL(Reduce_scatter_block, Ireduce_scatter_block, in, out, plan_.count, type, plan_.op);
      break;
    case Kind::reduce_scatter:
      CALL(Reduce_scatter, Ireduce_scatter, in, out, counts_, type, plan_.op);
      break;
  }

  // MPI lets a program free a datatype that is still in use.
  for (Buffer* buffer : {&send_, &receive_}) {
    if (buffer->type != type && buffer->type != MPI_DATATYPE_NULL) MPI_Type_free(&buffer->type);
  }
}

void Trial::start() {
  ++round_;
  fill();
  if (plan_.form != Form::persistent) return call();
  MPI_Start(&request_);
}

void Trial::finish() {
  MPI_Wait(&request_, MPI_STATUS_IGNORE);
  if (in_place_ && scatters(plan_.kind) && reduces(plan_.kind)) {  // the rest of the input is now undefined
    const std::size_t end = guard_bytes + counts_.narrow[rank_] * plan_.element->extent;
    std::copy(receive_.memory.begin() + end, receive_.memory.end() - guard_bytes,
              receive_.expected.begin() + end);
  }
  if (send_.memory == send_.expected && receive_.memory == receive_.expected) return;
  std::string text = plan_.element->name;
  for (const auto& [name, value] : std::map<std::string, long>{{"kind", static_cast<int>(plan_.kind)},
                                                               {"form", static_cast<int>(plan_.form)},
                                                               {"count", plan_.count},
                                                               {"root", plan_.root},
                                                               {"in place", plan_.in_place},
                                                               {"op", plan_.op & 0xff},
                                                               {"members", size_}}) {
    text += ", " + name + " " + std::to_string(value);
  }
  require(false, text);
}

void run(MPI_Comm comm, const Plan& plan) {
  Trial trial(comm, plan);
  trial.start();
  trial.finish();
}

void run_all_kinds(MPI_Comm comm, Plan plan) {
  for (int kind = 0; kind < kind_count; ++kind) {
    for (const Form form : {Form::blocking, Form::nonblocking, Form::persistent}) {
      plan.kind = Kind(kind);
      plan.form = form;
      ++plan.seed;
      run(comm, plan);
    }
  }
}

}  // namespace weir::test
