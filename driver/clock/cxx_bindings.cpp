// libweir-cxx-bindings.so. Whatever is linked with MPICH's mpicxx needs libmpicxx, though hardly any program
// uses those bindings. That library needs these functions of its own libmpi, which Weir's lacks, and
// conda-forge's does not load without them.
#include <cstdio>
#include <cstdlib>

extern "C" {

[[noreturn]] static void refuse_cxx_callback() {
  std::fputs("weir: Weir's MPI has no operators or error handlers of the C++ bindings; use the C ones\n",
             stderr);
  std::_Exit(1);
}

// NOLINTBEGIN(readability-identifier-naming)
void MPII_Op_set_cxx() { refuse_cxx_callback(); }
void MPII_Errhandler_set_cxx() { refuse_cxx_callback(); }
void MPIX_Op_create_x() { refuse_cxx_callback(); }
void MPIX_Comm_create_errhandler_x() { refuse_cxx_callback(); }
void MPIX_File_create_errhandler_x() { refuse_cxx_callback(); }
void MPIX_Win_create_errhandler_x() { refuse_cxx_callback(); }
// NOLINTEND(readability-identifier-naming)
}
