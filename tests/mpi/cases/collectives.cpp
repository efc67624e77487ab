// Every datatype and operator, and the collectives that stay on the hosts.
#include <algorithm>
#include <numeric>

#include "tests/mpi/cases/trial.hpp"

namespace weir::test {
namespace {

// Each pair as an allreduce, and as one of the other reductions in turn.
void run_pairs(const std::vector<Element>& elements, bool products) {
  constexpr std::array others{Kind::reduce, Kind::reduce_scatter_block, Kind::reduce_scatter};
  std::uint64_t turn = 0;
  for (const Element& element : elements) {
    for (const MPI_Op op : element.ops) {
      if ((op == MPI_PROD) != products) continue;
      for (const Kind kind : {Kind::allreduce, others[++turn % 3]}) {
        run(MPI_COMM_WORLD, {.kind = kind,
                             .count = 21,
                             .in_place = turn % 2 == 0,
                             .element = &element,
                             .op = op,
                             .seed = turn});
      }
    }
  }
}

void switch_types(const World& /*world*/) { run_pairs(switch_elements(), false); }
void products(const World& /*world*/) { run_pairs(switch_elements(), true); }
void host_types(const World& /*world*/) { run_pairs(host_elements(), false); }

void large_counts(const World& /*world*/) {
  run_all_kinds(MPI_COMM_WORLD, {.count = 50, .root = 1, .large = true});
}

// More bytes, and more elements, than an int can count.
void huge_broadcast(const World& world) {
  const std::size_t count = (std::size_t{1} << 31) + 4099;
  const auto byte_at = [](std::size_t at) {
    return static_cast<unsigned char>(at + (at >> 12) + (at >> 29));
  };
  std::vector<unsigned char> bytes(count);
  for (std::size_t at = 0; world.rank == 1 && at < count; ++at) bytes[at] = byte_at(at);
  MPI_Bcast_c(bytes.data(), static_cast<MPI_Count>(count), MPI_BYTE, 1, MPI_COMM_WORLD);
  bool is_right = true;
  for (std::size_t at = 0; at < count; ++at) is_right &= bytes[at] == byte_at(at);
  require(is_right);
}

// A tail call returns straight into MPICH, so the ranks differ in where the call seems to come from.
int barrier_as_tail_call(MPI_Comm /*comm*/, int /*key*/, void* /*value*/, void* /*state*/) {
  return MPI_Barrier(MPI_COMM_WORLD);
}

int barrier_and_check(MPI_Comm /*comm*/, int /*key*/, void* /*value*/, void* /*state*/) {
  require(MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS);
  return MPI_SUCCESS;
}

void in_finalize_callback(const World& world) {
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, world.rank == 0 ? barrier_and_check : barrier_as_tail_call,
                         &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
}

void one_rank(const World& /*world*/) {
  for (const bool in_place : {false, true})
    run_all_kinds(MPI_COMM_SELF, {.count = 9, .in_place = in_place, .derived = true});
}

// One call of each, but three alltoallvs.
void host_collectives(const World& world) {
  const MPI_Comm comm = MPI_COMM_WORLD;
  std::vector<int> places(world.size), ones(world.size, 1), got(world.size);
  std::iota(places.begin(), places.end(), 0);
  const std::vector<int> own(world.size, world.rank);
  const auto check_got = [&] {
    require(got == places);
    std::ranges::fill(got, -1);
  };

  MPI_Alltoall(own.data(), 1, MPI_INT, got.data(), 1, MPI_INT, comm);
  check_got();
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Alltoallv_init(own.data(), ones.data(), places.data(), MPI_INT, got.data(), ones.data(), places.data(),
                     MPI_INT, comm, MPI_INFO_NULL, &request);
  for (int round = 0; round < 3; ++round) {
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    check_got();
  }
  MPI_Request_free(&request);

  const bool is_root = world.rank == 1;
  const int* const counts = is_root ? ones.data() : nullptr;
  const int* const displacements = is_root ? places.data() : nullptr;
  MPI_Igatherv(&world.rank, 1, MPI_INT, got.data(), counts, displacements, MPI_INT, 1, comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  int value = -1;
  MPI_Scatterv(got.data(), counts, displacements, MPI_INT, &value, 1, MPI_INT, 1, comm);
  require(value == world.rank);
  MPI_Scan(ones.data(), &value, 1, MPI_INT, MPI_SUM, comm);
  require(value == world.rank + 1);
  MPI_Exscan(ones.data(), &value, 1, MPI_INT, MPI_SUM, comm);
  require(world.rank == 0 || value == world.rank);

  MPI_Comm ring = MPI_COMM_NULL;
  MPI_Cart_create(comm, 1, &world.size, ones.data(), 0, &ring);
  MPI_Neighbor_allgather(&world.rank, 1, MPI_INT, got.data(), 1, MPI_INT, ring);
  require(got[0] == (world.rank + world.size - 1) % world.size && got[1] == (world.rank + 1) % world.size);
  MPI_Comm_free(&ring);
}

// Rank 0 faces all the others.
void intercommunicator(const World& world) {
  const bool alone = world.rank == 0;
  MPI_Comm side = split_world(alone ? 0 : 1, 0);
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, alone ? 1 : 0, 7, &inter);
  const int one = 1;
  int value = 0;
  MPI_Allreduce(&one, &value, 1, MPI_INT, MPI_SUM, inter);
  require(value == (alone ? world.size - 1 : 1));
  value = world.rank;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibcast(&value, 1, MPI_INT, alone ? 0 : world.rank == 1 ? MPI_ROOT : MPI_PROC_NULL, inter, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  require(value == (alone ? 1 : world.rank));
  MPI_Comm_free(&inter);
  MPI_Comm_free(&side);
}

// Making communicators takes collectives of MPICH's own. The program calls one.
void new_communicators(const World& world) {
  MPI_Comm halves = split_world(world.rank % 2, 0);
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Comm_idup(halves, &copy, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  check_sum(copy);
  MPI_Comm_free(&copy);
  MPI_Comm_free(&halves);
  MPI_Comm_idup(MPI_COMM_SELF, &copy, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_free(&copy);
}

}  // namespace

Cases collective_cases() {
  return {{"switch_types", switch_types},
          {"products", products},
          {"host_types", host_types},
          {"large_counts", large_counts},
          {"huge_broadcast", huge_broadcast},
          {"in_finalize_callback", in_finalize_callback},
          {"one_rank", one_rank},
          {"host_collectives", host_collectives},
          {"intercommunicator", intercommunicator},
          {"new_communicators", new_communicators}};
}

}  // namespace weir::test
