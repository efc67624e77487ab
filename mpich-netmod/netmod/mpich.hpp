// MPICH's services, and errors on their way back to it.
#pragma once

#include <string>

#include "mpich-netmod/shim/weir_interface.h"

namespace weir::netmod {

// Set when MPICH opens the netmod.
inline const weir_mpich* mpich = nullptr;

using Request = MPIR_Request;

// The top two bits of MPICH's handles say so.
constexpr bool is_predefined(int handle) { return (handle ^ MPI_INT) >> 30 == 0; }

// Thrown with an MPI error code. Every entry catches it, so none passes through MPICH's C.
struct Failure {
  int code;
};

inline void check(int code) {
  if (code != MPI_SUCCESS) throw Failure{code};
}

[[noreturn]] inline void fail(int error_class, const std::string& text) {
  throw Failure{mpich->error(error_class, text.c_str())};
}

// Runs `work` and gives its error code.
template <class Work>
int error_of(const Work& work) noexcept {
  try {
    work();
    return MPI_SUCCESS;
  } catch (const Failure& failure) {
    return failure.code;
  } catch (const std::bad_alloc&) {
    return mpich->error(MPI_ERR_NO_MEM, "out of memory");
  } catch (const std::exception& error) {
    return mpich->error(MPI_ERR_OTHER, error.what());
  }
}

}  // namespace weir::netmod
