/* Weir's custom operators, for programs in C and C++. docs/operators.md is the manual.
 *
 * There is no library to link: the calls go to the one that MPI_Init loads. Errors go to the communicator's
 * error handler, or else to MPI_COMM_SELF's. */
#ifndef MPIX_WEIR_H
#define MPIX_WEIR_H

#include <dlfcn.h>
#include <mpi.h>

/* What the library needs of MPI. */
struct weir_mpi_calls {
  int (*op_create)(MPI_User_function_c*, int, MPI_Op*);
  int (*type_contiguous)(int, MPI_Datatype, MPI_Datatype*);
  int (*type_commit)(MPI_Datatype*);
  int (*allreduce)(const void*, void*, int, MPI_Datatype, MPI_Op, MPI_Comm);
  int (*call_errhandler)(MPI_Comm, int);
};

/* The symbol of this table. Its number rises with every change to the two. */
#define WEIR_MPIX_SYMBOL "weir_mpix_1"

struct weir_mpix {
  int (*op_bind)(const struct weir_mpi_calls*, const char*, MPI_Op*);
  int (*allreduce_many)(const struct weir_mpi_calls*, const void*, MPI_Count, void*, int, MPI_Datatype,
                        MPI_Op, MPI_Comm);
};

#ifndef WEIR_MPIX_TABLES_ONLY

static const struct weir_mpi_calls weir_mpi_calls = {MPI_Op_create_c, MPI_Type_contiguous, MPI_Type_commit,
                                                     MPI_Allreduce, MPI_Comm_call_errhandler};

static inline const struct weir_mpix* weir_find_mpix(void) {
  void* library = dlopen("libweir-netmod.so", RTLD_NOW | RTLD_NOLOAD);
  return library ? (const struct weir_mpix*)dlsym(library, WEIR_MPIX_SYMBOL) : 0;
}

static inline int weir_lacks_mpix(MPI_Comm comm) {
  MPI_Comm_call_errhandler(comm, MPI_ERR_UNSUPPORTED_OPERATION);
  return MPI_ERR_UNSUPPORTED_OPERATION;
}

/* Gives the operator of this name, for any reduction and for MPI_Op_free. It is local, like MPI_Op_create. */
static inline int MPIX_Op_bind(const char* name, MPI_Op* op) {
  const struct weir_mpix* mpix = weir_find_mpix();
  return mpix ? mpix->op_bind(&weir_mpi_calls, name, op) : weir_lacks_mpix(MPI_COMM_SELF);
}

/* MPI_Allreduce with a bound operator, to which each rank gives any number of vectors of `count` values, end
 * to end. Nothing is rounded between them, so an exact sum does not depend on who holds which terms. */
static inline int MPIX_Allreduce_many(const void* sendbuf, MPI_Count vectors, void* recvbuf, int count,
                                      MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  const struct weir_mpix* mpix = weir_find_mpix();
  if (!mpix) return weir_lacks_mpix(comm);
  return mpix->allreduce_many(&weir_mpi_calls, sendbuf, vectors, recvbuf, count, datatype, op, comm);
}

#endif
#endif
