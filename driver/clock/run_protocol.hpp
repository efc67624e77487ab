// What the launcher and the libraries that it loads into the ranks agree on, beside the shared memory.
#pragma once

namespace weir::driver {

// Eight hexadecimal digits, which mark every process and file of one run.
inline constexpr const char* run_tag_variable = "WEIR_RUN";
inline constexpr unsigned run_tag_length = 8;

// A file of shared memory has a name that starts with this and the run's tag.
inline constexpr const char* shared_file_prefix = "weir";

// The folder of the MPI that stands in for the program's own.
inline constexpr const char* mpi_folder_variable = "WEIR_MPI_FOLDER";

// In picoseconds. A rank whose clock gets there stops for good.
inline constexpr const char* stop_variable = "WEIR_STOP_AFTER";

// PMI's abort, with a code that no program would choose, tells the launcher why a rank cannot go on.
struct Grievance {
  int code;
  const char* request;
};
inline constexpr Grievance loaded_open_mpi{1464158001, "cmd=abort exitcode=1464158001\n"};
inline constexpr Grievance overwrote_its_slot{1464158002, "cmd=abort exitcode=1464158002\n"};

}  // namespace weir::driver
