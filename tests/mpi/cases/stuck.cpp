// Programs that can never end. Ranks with nothing to do go on to MPI_Finalize.
#include <array>

#include "tests/mpi/cases/cases.hpp"

namespace weir::test {
namespace {

int value = 0;

void receive(const World& world) {
  if (world.rank > 0) MPI_Recv(&value, 1, MPI_INT, 0, 42, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void long_send(const World& world) {
  const std::vector<char> bytes(100000);
  if (world.rank < 2) MPI_Send(bytes.data(), 100000, MPI_CHAR, 1 - world.rank, 3, MPI_COMM_WORLD);
}

void synchronous_send(const World& world) {
  if (world.rank == 0) MPI_Ssend(&value, 1, MPI_INT, 2, 4, MPI_COMM_WORLD);
}

void collective(const World& world) {
  const MPI_Comm comm = duplicate_world();
  MPI_Comm_set_name(comm, "rows");
  if (world.rank > 0) check_sum(comm);
}

void probe(const World& world) {
  MPI_Probe(MPI_ANY_SOURCE, 9, world.number == 0 ? MPI_COMM_WORLD : MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

void self(const World& /*world*/) { MPI_Recv(&value, 1, MPI_INT, 0, 6, MPI_COMM_SELF, MPI_STATUS_IGNORE); }

void wait_some(const World& /*world*/) {
  std::array<MPI_Request, 20> requests{};
  std::array<int, 20> indices{};
  for (MPI_Request& request : requests)
    MPI_Irecv(&value, 1, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  MPI_Waitsome(20, requests.data(), &value, indices.data(), MPI_STATUSES_IGNORE);
}

void test_loop(const World& /*world*/) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&value, 1, MPI_INT, 0, 8, MPI_COMM_WORLD, &request);
  for (int done = 0; done == 0;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

void generalized(const World& /*world*/) {
  std::array requests{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Grequest_start([](void*, MPI_Status*) { return 0; }, [](void*) { return 0; },
                     [](void*, int) { return 0; }, nullptr, &requests[1]);
  MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
}

void window(const World& /*world*/) {
  MPI_Win win = MPI_WIN_NULL;
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Win_create(&value, sizeof value, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Comm_group(MPI_COMM_WORLD, &group);
  MPI_Win_start(group, 0, win);
}

}  // namespace

Cases stuck_cases() {
  return {{"stuck_receive", receive},
          {"stuck_long_send", long_send},
          {"stuck_synchronous_send", synchronous_send},
          {"stuck_collective", collective},
          {"stuck_probe", probe},
          {"stuck_self", self},
          {"stuck_wait_some", wait_some},
          {"stuck_test_loop", test_loop},
          {"stuck_generalized", generalized},
          {"stuck_window", window}};
}

}  // namespace weir::test
