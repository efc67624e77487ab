// The MPI program behind most tests: `mpi_cases NAME [NUMBER]` runs one case on every rank.
#pragma once

#include <mpi.h>

#include <map>
#include <string>
#include <vector>

namespace weir::test {

struct World {
  int rank = 0, size = 0;
  int number = 0;  // from the command line
};

using Cases = std::map<std::string, void (*)(const World&)>;

Cases choice_cases();
Cases collective_cases();
Cases exchange_cases();
Cases field_fault_cases();
Cases group_cases();
Cases message_cases();
Cases one_sided_cases();
Cases random_cases();
Cases standard_cases();
Cases stuck_cases();
Cases timing_cases();

// Ends the run, naming the place, unless it holds.
void require(bool holds, const std::string& what = "", const char* file = __builtin_FILE(),
             int line = __builtin_LINE());

int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);
int class_of(int error);
std::string text_of(int error);
MPI_Comm duplicate_world();
MPI_Comm split_world(int colour, int key);

// Allreduces rank + 1 over the communicator, and checks the sum.
void check_sum(MPI_Comm comm);

}  // namespace weir::test
