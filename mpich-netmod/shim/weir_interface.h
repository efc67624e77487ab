/* The two tables between MPICH and libweir-netmod.so. MPICH's objects cross as handles or opaque pointers, so
 * the C++ side changes without a rebuild of MPICH. An `int` result is an MPI error code. */
#ifndef WEIR_INTERFACE_H
#define WEIR_INTERFACE_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The symbol that libweir-netmod.so exports. Its number rises with every change to this file. */
#define WEIR_NETMOD weir_netmod_2

struct MPIR_Request;

enum weir_collective {
  WEIR_BARRIER,
  WEIR_BCAST,
  WEIR_REDUCE,
  WEIR_ALLREDUCE,
  WEIR_GATHER,
  WEIR_GATHERV,
  WEIR_SCATTER,
  WEIR_SCATTERV,
  WEIR_ALLGATHER,
  WEIR_ALLGATHERV,
  WEIR_REDUCE_SCATTER_BLOCK,
  WEIR_REDUCE_SCATTER,
  WEIR_SCAN,
  WEIR_EXSCAN,
  WEIR_ALLTOALL,
  WEIR_ALLTOALLV,
  WEIR_ALLTOALLW,
  WEIR_NEIGHBOR_ALLGATHER,
  WEIR_NEIGHBOR_ALLGATHERV,
  WEIR_NEIGHBOR_ALLTOALL,
  WEIR_NEIGHBOR_ALLTOALLV,
  WEIR_NEIGHBOR_ALLTOALLW
};

enum weir_form { WEIR_BLOCKING, WEIR_NONBLOCKING, WEIR_PERSISTENT };

/* A collective's arguments, under MPI's names. A lone buffer, count or datatype is in the recv field. Those
 * that the call lacks are zero; those that MPI ignores at this rank may be anything. */
struct weir_call {
  enum weir_collective collective;
  enum weir_form form;
  const void* sendbuf;
  void* recvbuf;
  MPI_Aint sendcount, recvcount;
  MPI_Datatype sendtype, recvtype;
  const MPI_Aint *sendcounts, *recvcounts, *sdispls, *rdispls;
  const MPI_Datatype *sendtypes, *recvtypes;
  MPI_Op op;
  int root;
  MPI_Comm comm;
};

struct weir_comm {
  int rank, size;
  int remote_size; /* `size` again on an intracommunicator */
  bool inter;
  uint32_t context_id;
  const char* name;
};

struct weir_type {
  MPI_Aint size, extent, true_lb, true_extent;
  bool contiguous;
};

/* The data of a long message, which waits at its sender. */
struct weir_offer {
  int peer;
  uint32_t id;
  size_t bytes;
};

/* Something unfinished that the program itself asked for. */
struct weir_pending {
  enum { WEIR_SEND, WEIR_RECEIVE, WEIR_PROBE, WEIR_GENERALIZED } what;
  int peer, tag;
  MPI_Comm comm;
};

/* What MPICH does for the netmod. */
struct weir_mpich {
  int (*error)(int error_class, const char* text);

  /* Active messages. `announced` leads to a `fetch` once a receive matches, and that to `fetched`. */
  int (*sent)(int handler, struct MPIR_Request* request);
  int (*arrived)(int handler, void* header, void* data, size_t bytes);
  int (*announced)(int handler, void* header, struct weir_offer offer);
  int (*fetched)(struct MPIR_Request* request);

  struct weir_comm (*comm)(MPI_Comm comm);
  int (*world_rank)(MPI_Comm comm, int rank);
  int (*neighbors)(MPI_Comm comm, int* sources, int* destinations);
  struct weir_type (*type)(MPI_Datatype type);

  /* Copies between two layouts of the same data, and charges for it. */
  int (*copy)(const void* from, MPI_Aint from_count, MPI_Datatype from_type, void* to, MPI_Aint to_count,
              MPI_Datatype to_type);

  /* Puts `left` op `right` in `right`, and charges for it. */
  int (*reduce)(const void* left, void* right, MPI_Aint count, MPI_Datatype type, MPI_Op op);
  bool (*commutes)(MPI_Op op);

  /* Add or drop a reference. */
  void (*hold_type)(MPI_Datatype type, bool hold);
  void (*hold_op)(MPI_Op op, bool hold);

  /* MPICH's own algorithms. `start` may run at any later time than `reserve_tags`, which all members call in
   * the same order. It leaves a null request if there is nothing to wait for. */
  int (*run)(const struct weir_call* call);
  int (*reserve_tags)(MPI_Comm comm);
  int (*start)(const struct weir_call* call, const int* reserved_tags, struct MPIR_Request** request);

  /* If the request from `start` is complete, gives its error code and frees it. */
  bool (*test)(struct MPIR_Request* request, int* error);

  /* Completes the request that came with `begin` or `restart`. */
  void (*complete)(struct MPIR_Request* request, int error);

  /* One step of a blocking wait, which may sleep. */
  int (*wait)(void);

  /* The MPI call that the rank is in, and what it has left unfinished. */
  const char* (*current_call)(void);
  void (*each_pending)(void (*visit)(const struct weir_pending* pending, void* state), void* state);
};

/* What the netmod does for MPICH. Peers are ranks of the world. */
struct weir_netmod {
  int (*open)(const struct weir_mpich* mpich, int rank, int size, size_t* longest_header);
  int (*close)(void);

  /* Handles what has come from the network; with `sleep`, waits for something first. */
  int (*progress)(bool sleep, int* made_progress);

  /* Looks after the collectives that MPICH's own algorithms are running. */
  int (*advance)(int* made_progress);

  /* The header is copied. With a request, the data stays in use until `sent`. */
  int (*send)(int peer, int handler, const void* header, size_t header_bytes, const void* data,
              MPI_Aint count, MPI_Datatype type, struct MPIR_Request* request);
  int (*fetch)(struct weir_offer offer, void* buffer, size_t bytes, struct MPIR_Request* request);

  /* The program's collectives: blocking, non-blocking, and the life of a persistent one. */
  int (*run)(const struct weir_call* call);
  int (*begin)(const struct weir_call* call, struct MPIR_Request* request);
  int (*prepare)(const struct weir_call* call, void** persistent);
  int (*restart)(void* persistent, struct MPIR_Request* request);
  void (*discard)(void* persistent);

  void (*comm_freed)(MPI_Comm comm);

  /* The value of a communicator's info key `weir_collectives`; null if it has none. */
  int (*set_rules)(MPI_Comm comm, const char* rules);
  const char* (*rules)(MPI_Comm comm);
};

#ifdef __cplusplus
}
#endif

#endif
