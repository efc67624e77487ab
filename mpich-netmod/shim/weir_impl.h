/* What all parts of the shim share. */
#ifndef WEIR_IMPL_H
#define WEIR_IMPL_H

#include "weir_binding.h"

static const struct weir_netmod* netmod;

static int make_error(int error_class, const char* text) {
  return MPIR_Err_create_code(MPI_SUCCESS, MPIR_ERR_RECOVERABLE, "weir", __LINE__, error_class, "**fail",
                              "%s", text);
}

static MPIR_Comm* comm_of(MPI_Comm handle) {
  MPIR_Comm* comm;
  MPIR_Comm_get_ptr(handle, comm);
  return comm;
}

#endif
