#include <cstdio>

#include "tests/mpi/cases/cases.hpp"

namespace weir::test {

void require(bool holds, const std::string& what, const char* file, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: failed on rank %d %s\n", file, line, rank_in(MPI_COMM_WORLD), what.c_str());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

int class_of(int error) {
  int error_class = 0;
  MPI_Error_class(error, &error_class);
  return error_class;
}

std::string text_of(int error) {
  std::string text(MPI_MAX_ERROR_STRING, '\0');
  int length = 0;
  MPI_Error_string(error, text.data(), &length);
  return text.substr(0, length);
}

MPI_Comm duplicate_world() {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  return comm;
}

MPI_Comm split_world(int colour, int key) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, colour, key, &comm);
  return comm;
}

void check_sum(MPI_Comm comm) {
  int value = rank_in(comm) + 1;
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comm);
  require(value == size_of(comm) * (size_of(comm) + 1) / 2);
}

}  // namespace weir::test

int main(int argc, char** argv) {
  using namespace weir::test;
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  Cases cases;
  for (const auto part :
       {choice_cases, collective_cases, exchange_cases, field_fault_cases, group_cases, message_cases,
        one_sided_cases, random_cases, standard_cases, stuck_cases, timing_cases}) {
    cases.merge(part());
  }
  require(argc > 1 && cases.contains(argv[1]), "no such case");
  cases.at(argv[1])({rank_in(MPI_COMM_WORLD), size_of(MPI_COMM_WORLD), argc > 2 ? std::stoi(argv[2]) : 0});
  MPI_Finalize();
}
