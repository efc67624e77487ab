// Faults that users of other offloads have met with single calls, each as its whole kind.
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "tests/mpi/cases/trial.hpp"

namespace weir::test {
namespace {

void ignored_arguments(const World& world) {
  const std::vector<int> values{10, 11, 12, 13};
  const bool is_root = world.rank == 2;
  int got = 0;
  MPI_Scatter(is_root ? values.data() : nullptr, is_root ? 1 : 0, is_root ? MPI_INT : MPI_DATATYPE_NULL, &got,
              1, MPI_INT, 2, MPI_COMM_WORLD);
  require(got == 10 + world.rank);

  // What MPI ignores at a rank may as well be MPI_IN_PLACE.
  int again = 0;
  MPI_Scatter(is_root ? values.data() : MPI_IN_PLACE, 1, MPI_INT, &again, 1, MPI_INT, 2, MPI_COMM_WORLD);
  std::vector<int> gathered(values.size());
  MPI_Gather(&again, 1, MPI_INT, is_root ? gathered.data() : MPI_IN_PLACE, 1, MPI_INT, 2, MPI_COMM_WORLD);
  require(again == got && (!is_root || gathered == values));
  run_all_kinds(MPI_COMM_WORLD, {.count = 3, .root = 2});
}

void several_layouts(const World& world) {
  constexpr int count = 6000;
  const int stride = world.rank % 3 == 1 ? 2 : 1;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  if (stride == 2) {
    MPI_Type_vector(count, 1, 2, MPI_INT, &type);
  } else {
    MPI_Type_contiguous(world.rank == 0 ? 1 : 10, MPI_INT, &type);
  }
  MPI_Type_commit(&type);
  std::vector<int> expected(count * stride, -1);
  for (int i = 0; i < count; ++i) expected[i * stride] = i;
  std::vector<int> got = world.rank == 0 ? expected : std::vector(expected.size(), -1);
  MPI_Bcast(got.data(), world.rank == 0 ? count : stride == 2 ? 1 : 600, type, 0, MPI_COMM_WORLD);
  require(got == expected);
  MPI_Type_free(&type);
  for (const int block : {5, 700})
    run_all_kinds(MPI_COMM_WORLD, {.count = block, .root = 1, .derived = true});
}

// Long enough for MPICH's ring, which moves it in chunks.
void long_allgatherv(const World& /*world*/) {
  Plan plan{.kind = Kind::allgatherv, .count = 21000, .derived = true};
  for (; plan.seed <= 6; ++plan.seed) {
    plan.form = Form(plan.seed % 3);
    plan.in_place = plan.seed % 2 == 0;
    run(MPI_COMM_WORLD, plan);
  }
}

void in_place(const World& world) {
  std::vector<int> values;
  values.reserve(world.size);
  for (int i = 0; i < world.size; ++i) values.push_back((world.rank + 1) * (i + 1));
  MPI_Reduce_scatter_block(MPI_IN_PLACE, values.data(), 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  require(values[0] == 10 * (world.rank + 1));
  for (const int count : {2, 900}) {
    for (const bool derived : {false, true}) {
      run_all_kinds(MPI_COMM_WORLD, {.count = count, .root = 3, .in_place = true, .derived = derived});
    }
  }
}

void zero_bytes(const World& world) {
  MPI_Datatype empty = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(0, MPI_INT, &empty);
  MPI_Type_commit(&empty);
  const int count = world.rank == 0 ? 5 : 0;
  const MPI_Datatype type = world.rank == 0 ? empty : MPI_INT;
  int in = 1, out = 2;
  std::array<MPI_Request, 3> requests{};
  MPI_Bcast(&out, count, type, 0, MPI_COMM_WORLD);
  MPI_Allgather(&in, count, type, &out, count, type, MPI_COMM_WORLD);
  MPI_Ibcast(&out, count, type, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Iscatter(&in, count, type, &out, count, type, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Ialltoall(&in, count, type, &out, count, type, MPI_COMM_WORLD, &requests[2]);
  MPI_Waitall(3, requests.data(), MPI_STATUSES_IGNORE);
  require(out == 2);
  MPI_Type_free(&empty);
  run_all_kinds(MPI_COMM_WORLD, {.count = 0});
  run(MPI_COMM_WORLD, {.form = Form::nonblocking});  // which hangs if the ranks' tags have come apart
  check_sum(MPI_COMM_WORLD);
}

template <class Signed>
void check_signedness(const World& world, MPI_Datatype signed_type, MPI_Datatype unsigned_type) {
  const auto reduced = [&](Signed first, Signed others, MPI_Datatype type, MPI_Op op) {
    Signed value = world.rank == 0 ? first : others;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, type, op, MPI_COMM_WORLD);
    return value;
  };
  require(reduced(-1, 1, signed_type, MPI_MIN) == -1 && reduced(-1, 1, signed_type, MPI_MAX) == 1);
  require(reduced(0, -1, unsigned_type, MPI_MAX) == -1 && reduced(0, -1, unsigned_type, MPI_MIN) == 0);
}

void signedness(const World& world) {
  check_signedness<std::int8_t>(world, MPI_INT8_T, MPI_UINT8_T);
  check_signedness<std::int16_t>(world, MPI_INT16_T, MPI_UINT16_T);
  check_signedness<std::int32_t>(world, MPI_INT32_T, MPI_UINT32_T);
  check_signedness<std::int64_t>(world, MPI_INT64_T, MPI_UINT64_T);
}

// A NaN beats a number, and -0 is below +0.
template <class Real>
void check_nans(const World& world, MPI_Datatype type, MPI_Datatype pair_type) {
  using Bits = std::array<std::byte, sizeof(Real)>;
  constexpr Real nan = std::numeric_limits<Real>::quiet_NaN();
  for (int odd_one = 0; odd_one < world.size; ++odd_one) {
    const bool is_odd = world.rank == odd_one;
    for (const bool minimum : {true, false}) {
      const Real zero = minimum ? -0.0 : 0.0;
      std::array<Real, 2> values{is_odd ? -nan : static_cast<Real>(world.rank), is_odd ? zero : -zero};
      MPI_Allreduce(MPI_IN_PLACE, values.data(), 2, type, minimum ? MPI_MIN : MPI_MAX, MPI_COMM_WORLD);
      require(std::bit_cast<Bits>(values[0]) == std::bit_cast<Bits>(nan));
      require(std::bit_cast<Bits>(values[1]) == std::bit_cast<Bits>(zero));

      struct {
        Real value;
        int index;
      } pair{is_odd ? nan : static_cast<Real>(world.rank), world.rank};
      MPI_Allreduce(MPI_IN_PLACE, &pair, 1, pair_type, minimum ? MPI_MINLOC : MPI_MAXLOC, MPI_COMM_WORLD);
      require(std::isnan(pair.value) && pair.index == odd_one);
    }
  }
}

void nans(const World& world) {
  check_nans<float>(world, MPI_FLOAT, MPI_FLOAT_INT);
  check_nans<double>(world, MPI_DOUBLE, MPI_DOUBLE_INT);
}

void steady_sums(const World& world) {
  const float own = std::array{1e8F, 1.0F, -1e8F, 1.0F}[world.rank % 4];
  Random random(world.rank);
  std::vector<float> sums(100);
  for (float& sum : sums) {
    usleep(random() % 30);
    MPI_Allreduce(&own, &sum, 1, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  }
  float at_root = sums[0];
  MPI_Bcast(&at_root, 1, MPI_FLOAT, 0, MPI_COMM_WORLD);
  require(std::ranges::count(sums, at_root) == 100);
}

void add_ints(void* in, void* in_out, int* count, MPI_Datatype* /*type*/) {
  for (int i = 0; i < *count; ++i) static_cast<int*>(in_out)[i] += static_cast<int*>(in)[i];
}

void user_operator(const World& world) {
  check_sum(MPI_COMM_WORLD);
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create(add_ints, 1, &op);
  int value = 1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Allreduce_init(MPI_IN_PLACE, &value, 1, MPI_INT, op, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  MPI_Op_free(&op);
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  require(value == world.size);
}

// Around a slot of 64 B, both of a group's slots, a packet of 512 B, and a window of eight.
void segment_edges(const World& world) {
  std::vector<int> counts{1, world.size - 1};
  for (const int edge : {16, 32, 128, 1024}) counts.insert(counts.end(), {edge - 1, edge, edge + 1});
  for (const int count : counts) {
    for (int kind = 0; kind < kind_count; ++kind) {
      const bool rooted = Kind(kind) == Kind::bcast || Kind(kind) == Kind::reduce ||
                          Kind(kind) == Kind::gather || Kind(kind) == Kind::scatter;
      for (int root = 0; root < (rooted ? world.size : 1); ++root) {
        run(MPI_COMM_WORLD, {.kind = Kind(kind), .count = count, .root = root, .seed = count + 7UL * root});
      }
    }
  }
}

void odd_membership(const World& world) {
  const std::vector<int> members{5, 0, 3};
  const auto place = std::ranges::find(members, world.rank);
  MPI_Comm comm = split_world(place == members.end() ? MPI_UNDEFINED : 0, place - members.begin());
  if (comm == MPI_COMM_NULL) return;
  std::vector<int> ranks(3);
  MPI_Allgather(&world.rank, 1, MPI_INT, ranks.data(), 1, MPI_INT, comm);
  require(ranks == members);
  int root = world.rank;
  MPI_Bcast(&root, 1, MPI_INT, 0, comm);
  require(root == 5);
  for (root = 0; root < 3; ++root) run_all_kinds(comm, {.count = 40, .root = root});
  MPI_Comm_free(&comm);
}

}  // namespace

Cases field_fault_cases() {
  return {{"ignored_arguments", ignored_arguments},
          {"several_layouts", several_layouts},
          {"long_allgatherv", long_allgatherv},
          {"in_place", in_place},
          {"zero_bytes", zero_bytes},
          {"signedness", signedness},
          {"nans", nans},
          {"steady_sums", steady_sums},
          {"user_operator", user_operator},
          {"segment_edges", segment_edges},
          {"odd_membership", odd_membership}};
}

}  // namespace weir::test
