// Windows and files.
#include <numeric>

#include "tests/mpi/cases/cases.hpp"

namespace weir::test {
namespace {

std::vector<int> counting(int count, int from) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), from);
  return values;
}

void use_window(const World& world, int count) {
  const int next = (world.rank + 1) % world.size;
  const int previous = (world.rank + world.size - 1) % world.size;
  int* memory = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_allocate(count * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);

  const std::vector<int> own = counting(count, world.rank);
  std::vector<int> got(count);
  MPI_Win_fence(0, window);
  MPI_Put(own.data(), count, MPI_INT, next, 0, count, MPI_INT, window);
  MPI_Win_fence(0, window);
  require(std::vector(memory, memory + count) == counting(count, previous));
  MPI_Get(got.data(), count, MPI_INT, next, 0, count, MPI_INT, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  require(got == own);

  // Accumulates keep their order, even when a short one follows a long one.
  const int marker = -7;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, window);
  MPI_Win_flush(next, window);
  MPI_Accumulate(own.data(), count, MPI_INT, next, 0, count, MPI_INT, MPI_SUM, window);
  MPI_Accumulate(&marker, 1, MPI_INT, next, 0, 1, MPI_INT, MPI_REPLACE, window);
  MPI_Get_accumulate(own.data(), count, MPI_INT, got.data(), count, MPI_INT, next, 0, count, MPI_INT, MPI_MAX,
                     window);
  MPI_Win_flush(next, window);
  require(got[0] == marker && got.back() == 2 * own.back());
  MPI_Win_unlock(next, window);

  int before = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock_all(0, window);
  MPI_Compare_and_swap(&marker, own.data(), &before, MPI_INT, next, 0, window);
  MPI_Win_flush_local_all(window);
  require(before == own[0]);
  while (memory[0] != marker) MPI_Win_sync(window);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

void windows(const World& world) {
  for (const int count : {2, 5000}) use_window(world, count);

  int *memory = nullptr, *found = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_allocate_shared(8, 4, MPI_INFO_NULL, MPI_COMM_SELF, &memory, &window);
  MPI_Aint bytes = 0;
  int unit = 0;
  MPI_Win_shared_query(window, MPI_PROC_NULL, &bytes, &unit, &found);
  require(found == memory && bytes == 8);
  MPI_Win_free(&window);
}

// Leaves the numbers from 0 in a file, written in turns of one number a rank.
void files(const World& world) {
  constexpr int count = 3000;
  MPI_Datatype turns = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(MPI_INT, 0, world.size * sizeof(int), &turns);
  MPI_Type_commit(&turns);
  std::vector<int> own = counting(count, 0);
  for (int& value : own) value = value * world.size + world.rank;

  MPI_File file = MPI_FILE_NULL;
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  MPI_File_open(MPI_COMM_WORLD, "numbers", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, world.rank * sizeof(int), MPI_INT, turns, "native", MPI_INFO_NULL);
  MPI_File_write_all(file, own.data(), count, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  std::vector<int> got(count);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_File_iread_at_all(file, 0, got.data(), count, MPI_INT, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  require(got == own);
  MPI_File_close(&file);
  MPI_Type_free(&turns);
}

}  // namespace

Cases one_sided_cases() { return {{"windows", windows}, {"files", files}}; }

}  // namespace weir::test
