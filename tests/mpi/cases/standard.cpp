// Corners of the MPI standard: the lives of objects, requests and errors around a collective.
#include <array>
#include <numeric>
#include <set>

#include "tests/mpi/cases/cases.hpp"

namespace weir::test {
namespace {

int sum_of_ranks(const World& world) { return world.size * (world.size - 1) / 2; }

MPI_Datatype ints(int count) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(count, MPI_INT, &type);
  MPI_Type_commit(&type);
  return type;
}

MPI_Op op_of(MPI_User_function* function) {
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create(function, 1, &op);
  return op;
}

// For a type of one int, wherever that lies.
void add(void* in, void* inout, int* count, MPI_Datatype* type) {  // NOLINT(readability-non-const-parameter)
  MPI_Aint offset = 0, extent = 0;
  MPI_Type_get_true_extent(*type, &offset, &extent);
  const auto ints_in = [&](void* buffer) {
    return reinterpret_cast<int*>(reinterpret_cast<MPI_Aint>(buffer) + offset);
  };
  for (int i = 0; i < *count; ++i) ints_in(inout)[i] += ints_in(in)[i];
}

void never(void* /*in*/, void* /*inout*/, int* /*count*/, MPI_Datatype* /*type*/) { require(false); }

void null_handles(const World& /*world*/) {
  std::string name(MPI_MAX_OBJECT_NAME, '\0');
  int length = 0;
  MPI_Win_get_name(MPI_WIN_NULL, name.data(), &length);
  require(name.substr(0, length) == "MPI_WIN_NULL");
  MPI_Comm_get_name(MPI_COMM_NULL, name.data(), &length);
  require(name.substr(0, length) == "MPI_COMM_NULL");
  MPI_Message message = MPI_MESSAGE_NO_PROC;
  MPI_Mrecv(nullptr, 0, MPI_INT, &message, MPI_STATUS_IGNORE);
}

// New objects would take the handles of any that were really gone.
void freed_early(const World& world) {
  for (const bool persistent : {false, true}) {
    MPI_Comm comm = duplicate_world();
    MPI_Datatype type = ints(1);
    MPI_Op op = op_of(add);
    std::array<int, 2> sums{world.rank, world.rank};
    std::array<MPI_Request, 2> requests{};
    if (persistent) {
      MPI_Allreduce_init(MPI_IN_PLACE, sums.data(), 1, type, op, comm, MPI_INFO_NULL, requests.data());
      MPI_Allreduce_init(MPI_IN_PLACE, &sums[1], 1, MPI_INT, MPI_SUM, comm, MPI_INFO_NULL, &requests[1]);
    } else {
      MPI_Iallreduce(MPI_IN_PLACE, sums.data(), 1, type, op, comm, requests.data());
      MPI_Iallreduce(MPI_IN_PLACE, &sums[1], 1, MPI_INT, MPI_SUM, comm, &requests[1]);
    }
    MPI_Comm_free(&comm);
    MPI_Type_free(&type);
    MPI_Op_free(&op);
    type = ints(7), op = op_of(never), comm = split_world(world.rank % 2, 0);
    check_sum(comm);
    if (persistent) MPI_Startall(2, requests.data());
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
    require(sums == std::array{sum_of_ranks(world), sum_of_ranks(world)});
    for (MPI_Request& request : requests) {
      if (persistent) MPI_Request_free(&request);
    }
  }
}

// A block of no elements has a type too.
void empty_block_type_freed(const World& world) {
  MPI_Comm ring = MPI_COMM_NULL;
  const int periodic = 1;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &world.size, &periodic, 0, &ring);
  MPI_Datatype unused = ints(3);
  const std::array<int, 2> send_counts{0, 1}, receive_counts{1, 0};
  const std::array<MPI_Aint, 2> places{};
  const std::array send_types{unused, MPI_INT}, receive_types{MPI_INT, unused};
  int left = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Neighbor_alltoallw_init(&world.rank, send_counts.data(), places.data(), send_types.data(), &left,
                              receive_counts.data(), places.data(), receive_types.data(), ring, MPI_INFO_NULL,
                              &request);
  MPI_Type_free(&unused);
  for (int round = 0; round < 2; ++round) {
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    require(left == (world.rank + world.size - 1) % world.size);
  }
  MPI_Request_free(&request);
  const std::set fresh{ints(1), ints(2), ints(3)};
  require(fresh.size() == 3, "a type was freed twice");
}

void finished_calls_let_go(const World& /*world*/) {
  int key = 0;
  const auto note = [](MPI_Datatype /*type*/, int /*key*/, void* deleted, void* /*state*/) {
    *static_cast<bool*>(deleted) = true;
    return MPI_SUCCESS;
  };
  MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, note, &key, nullptr);
  for (const MPI_Comm comm : {MPI_COMM_WORLD, MPI_COMM_SELF}) {
    for (const int form : {0, 1, 2, 3}) {
      MPI_Datatype type = ints(1);
      bool deleted = false;
      MPI_Type_set_attr(type, key, &deleted);
      int value = 0;
      MPI_Request request = MPI_REQUEST_NULL;
      if (form < 2) MPI_Bcast(&value, form, type, 0, comm);
      if (form >= 2) MPI_Ibcast(&value, form - 2, type, 0, comm, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      MPI_Type_free(&type);
      require(deleted, "in form " + std::to_string(form));
    }
  }
}

void absolute_addresses(const World& world) {
  int value = world.rank;
  const int one = 1;
  MPI_Aint address = 0;
  MPI_Get_address(&value, &address);
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_hindexed(1, &one, &address, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Allreduce(MPI_IN_PLACE, MPI_BOTTOM, 1, type, op_of(add), MPI_COMM_WORLD);
  require(value == sum_of_ranks(world));
  value = world.rank;
  MPI_Bcast(MPI_BOTTOM, 1, type, 1, MPI_COMM_WORLD);
  require(value == 1);
  value = world.rank;
  std::vector<int> all(world.size), ranks(world.size);
  std::iota(ranks.begin(), ranks.end(), 0);
  MPI_Allgather(MPI_BOTTOM, 1, type, all.data(), 1, MPI_INT, MPI_COMM_WORLD);
  require(all == ranks);
  value = -1;
  MPI_Scatter(all.data(), 1, MPI_INT, MPI_BOTTOM, 1, type, 0, MPI_COMM_WORLD);
  require(value == world.rank);
}

// Ends a request in the way that has this number, and gives the request's own error.
constexpr int ways_to_end = 11;
int end_request(int way, MPI_Request& request) {
  MPI_Status status{};
  int done = 0, index = 0, error = MPI_SUCCESS;
  if (way == 0) return MPI_Wait(&request, &status);
  if (way == 1) return MPI_Waitany(1, &request, &index, &status);
  if (way == 2) error = MPI_Waitall(1, &request, &status);
  if (way == 3) error = MPI_Waitsome(1, &request, &done, &index, &status);
  while (way > 3 && done == 0 && error == MPI_SUCCESS) {
    if (way == 4) error = MPI_Test(&request, &done, &status);
    if (way == 5) error = MPI_Testany(1, &request, &index, &done, &status);
    if (way == 6) error = MPI_Testall(1, &request, &done, &status);
    if (way == 7) error = MPI_Testsome(1, &request, &done, &index, &status);
    if (way == 8) error = MPI_Request_get_status(request, &done, &status);
    if (way == 9) error = MPI_Request_get_status_all(1, &request, &done, &status);
    if (way == 10) error = MPI_Request_get_status_any(1, &request, &index, &done, &status);
  }
  if (way > 7) require((MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS) == (error == MPI_SUCCESS));
  return class_of(error) == MPI_ERR_IN_STATUS ? status.MPI_ERROR : error;
}

void ways_to_end_a_request(const World& world) {
  int sum = 0, part = 0;
  std::array<MPI_Request, 2> requests{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Allreduce_init(&world.rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, requests.data());
  if (world.rank == 0) {
    MPI_Psend_init(&sum, 1, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
  } else {
    MPI_Precv_init(&part, 1, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
  }
  for (int way = 0; way < ways_to_end; ++way) {
    sum = part = -1;
    MPI_Start(requests.data());
    end_request(way, requests[0]);
    require(sum == 1, "in way " + std::to_string(way));
    MPI_Start(&requests[1]);
    if (world.rank == 0) MPI_Pready(0, requests[1]);
    end_request(way, requests[1]);
    require(world.rank == 0 || part == 1, "in way " + std::to_string(way));
  }
  for (MPI_Request& request : requests) MPI_Request_free(&request);
}

void looking_leaves_a_request_active(const World& world) {
  int value = 0, done = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Recv_init(&value, 1, MPI_INT, world.rank, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  MPI_Start(&request);
  MPI_Send(&world.size, 1, MPI_INT, world.rank, 7, MPI_COMM_WORLD);
  MPI_Status seen{}, taken{};
  while (done == 0) MPI_Request_get_status(request, &done, &seen);
  MPI_Wait(&request, &taken);
  require(value == world.size && seen.MPI_TAG == 7 && taken.MPI_TAG == 7);
  MPI_Request_free(&request);
}

// The handler of MPI_COMM_WORLD stays fatal.
void errors_of_requests(const World& world) {
  for (int round = 0; round < 2 * ways_to_end; ++round) {
    MPI_Comm comm = duplicate_world();
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    std::array<int, 2> values{};
    MPI_Request request = MPI_REQUEST_NULL;
    const bool persistent = round >= ways_to_end;
    if (persistent) {
      MPI_Bcast_init(values.data(), 2 - world.rank, MPI_INT, 0, comm, MPI_INFO_NULL, &request);
      MPI_Start(&request);
    } else {
      MPI_Ibcast(values.data(), 2 - world.rank, MPI_INT, 0, comm, &request);
    }
    MPI_Comm_free(&comm);
    const int error = end_request(round % ways_to_end, request);
    require(world.rank == 0 || error != MPI_SUCCESS, "in round " + std::to_string(round));
    if (persistent) MPI_Request_free(&request);
  }
}

void collectives_cannot_be_cancelled(const World& /*world*/) {
  for (const MPI_Comm comm : {MPI_COMM_WORLD, MPI_COMM_SELF})
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  std::array<MPI_Request, 2> requests{};
  MPI_Ibarrier(MPI_COMM_WORLD, requests.data());
  MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
  MPI_Start(&requests[1]);
  for (MPI_Request& request : requests) {
    require(MPI_Cancel(&request) != MPI_SUCCESS);
    require(MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS);
  }
  MPI_Request_free(&requests[1]);
}

void no_connections(const World& /*world*/) {
  for (const MPI_Comm comm : {MPI_COMM_WORLD, MPI_COMM_SELF})
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  MPI_Comm other = MPI_COMM_NULL;
  for (const char* const name : {"nowhere", "tag#0$connentry#00$"}) {
    require(MPI_Comm_connect(name, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other) != MPI_SUCCESS);
    require(MPI_Comm_accept(name, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other) != MPI_SUCCESS);
  }
  check_sum(MPI_COMM_WORLD);
}

void persistent_across_groups(const World& world) {
  const int side = world.rank % 2;
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Intercomm_create(split_world(side, 0), 0, MPI_COMM_WORLD, 1 - side, 0, &inter);
  int others = 0;
  MPI_Comm_remote_size(inter, &others);
  const std::array gives{1, 10};
  std::array<int, 2> sums{};
  std::array<MPI_Request, 2> requests{};
  for (const int i : {0, 1})
    MPI_Allreduce_init(&gives.at(i), &sums.at(i), 1, MPI_INT, MPI_SUM, inter, MPI_INFO_NULL, &requests.at(i));
  MPI_Comm_free(&inter);
  for (const int first : {world.rank / 2 % 2, side}) {
    sums = {};
    for (const int i : {first, 1 - first}) MPI_Start(&requests.at(i));
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
    require(sums == std::array{others, 10 * others});
  }
  for (MPI_Request& request : requests) MPI_Request_free(&request);
}

}  // namespace

Cases standard_cases() {
  return {{"null_handles", null_handles},
          {"freed_early", freed_early},
          {"empty_block_type_freed", empty_block_type_freed},
          {"finished_calls_let_go", finished_calls_let_go},
          {"absolute_addresses", absolute_addresses},
          {"ways_to_end_a_request", ways_to_end_a_request},
          {"looking_leaves_a_request_active", looking_leaves_a_request_active},
          {"errors_of_requests", errors_of_requests},
          {"collectives_cannot_be_cancelled", collectives_cannot_be_cancelled},
          {"no_connections", no_connections},
          {"persistent_across_groups", persistent_across_groups}};
}

}  // namespace weir::test
