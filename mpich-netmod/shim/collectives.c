/* The program's collectives on their way to the netmod, and MPICH's own algorithms for those that it hands
 * back. */

/* Blocking without a request, else non-blocking. */
static int call_mpich(const struct weir_call* c, MPIR_Request** request) {
  MPIR_Comm* comm = comm_of(c->comm);

#define EITHER(blocking, nonblocking, ...) \
  (request ? MPIR_##nonblocking(__VA_ARGS__, request) : MPIR_##blocking(__VA_ARGS__, MPIR_ERR_NONE))
#define NEIGHBOR(name, ...) \
  (request ? MPIR_Ineighbor_##name(__VA_ARGS__, request) : MPIR_Neighbor_##name(__VA_ARGS__))
#define SEND c->sendbuf, c->sendcount, c->sendtype
#define SEND_V c->sendbuf, c->sendcounts, c->sdispls, c->sendtype
#define SEND_W c->sendbuf, c->sendcounts, c->sdispls, c->sendtypes
#define RECV c->recvbuf, c->recvcount, c->recvtype
#define RECV_V c->recvbuf, c->recvcounts, c->rdispls, c->recvtype
#define RECV_W c->recvbuf, c->recvcounts, c->rdispls, c->recvtypes
#define OPERANDS c->sendbuf, RECV, c->op

  /* clang-format off */
  switch (c->collective) {
    case WEIR_BARRIER:             return EITHER(Barrier, Ibarrier, comm);
    case WEIR_BCAST:               return EITHER(Bcast, Ibcast, RECV, c->root, comm);
    case WEIR_REDUCE:              return EITHER(Reduce, Ireduce, OPERANDS, c->root, comm);
    case WEIR_ALLREDUCE:           return EITHER(Allreduce, Iallreduce, OPERANDS, comm);
    case WEIR_GATHER:              return EITHER(Gather, Igather, SEND, RECV, c->root, comm);
    case WEIR_GATHERV:             return EITHER(Gatherv, Igatherv, SEND, RECV_V, c->root, comm);
    case WEIR_SCATTER:             return EITHER(Scatter, Iscatter, SEND, RECV, c->root, comm);
    case WEIR_SCATTERV:            return EITHER(Scatterv, Iscatterv, SEND_V, RECV, c->root, comm);
    case WEIR_ALLGATHER:           return EITHER(Allgather, Iallgather, SEND, RECV, comm);
    case WEIR_ALLGATHERV:          return EITHER(Allgatherv, Iallgatherv, SEND, RECV_V, comm);
    case WEIR_SCAN:                return EITHER(Scan, Iscan, OPERANDS, comm);
    case WEIR_EXSCAN:              return EITHER(Exscan, Iexscan, OPERANDS, comm);
    case WEIR_ALLTOALL:            return EITHER(Alltoall, Ialltoall, SEND, RECV, comm);
    case WEIR_ALLTOALLV:           return EITHER(Alltoallv, Ialltoallv, SEND_V, RECV_V, comm);
    case WEIR_ALLTOALLW:           return EITHER(Alltoallw, Ialltoallw, SEND_W, RECV_W, comm);
    case WEIR_NEIGHBOR_ALLGATHER:  return NEIGHBOR(allgather, SEND, RECV, comm);
    case WEIR_NEIGHBOR_ALLGATHERV: return NEIGHBOR(allgatherv, SEND, RECV_V, comm);
    case WEIR_NEIGHBOR_ALLTOALL:   return NEIGHBOR(alltoall, SEND, RECV, comm);
    case WEIR_NEIGHBOR_ALLTOALLV:  return NEIGHBOR(alltoallv, SEND_V, RECV_V, comm);
    case WEIR_NEIGHBOR_ALLTOALLW:  return NEIGHBOR(alltoallw, SEND_W, RECV_W, comm);
    case WEIR_REDUCE_SCATTER_BLOCK:
      return EITHER(Reduce_scatter_block, Ireduce_scatter_block, OPERANDS, comm);
    case WEIR_REDUCE_SCATTER:
      return EITHER(Reduce_scatter, Ireduce_scatter, c->sendbuf, c->recvbuf, c->recvcounts, c->recvtype, c->op,
                    comm);
  }
  /* clang-format on */
  return make_error(MPI_ERR_INTERN, "unknown collective");
}

static int run_mpich(const struct weir_call* call) { return call_mpich(call, NULL); }

/* The algorithms that MPICH picks by itself take one tag. Those that a user can ask for take one a chunk. */
enum { RESERVED_TAGS = 64 };

static int reserve_tags(MPI_Comm handle) {
  MPIR_Comm* comm = comm_of(handle);
  if (comm->next_sched_tag + RESERVED_TAGS >= MPIR_Process.attrs.tag_ub) {
    comm->next_sched_tag = MPIR_FIRST_NBC_TAG;
  }
  comm->next_sched_tag += RESERVED_TAGS;
  return comm->next_sched_tag - RESERVED_TAGS;
}

static int start_mpich(const struct weir_call* call, const int* reserved_tags, MPIR_Request** request) {
  *request = NULL;
  if (!reserved_tags) return call_mpich(call, request);

  MPIR_Comm* comm = comm_of(call->comm);
  const int next_tag = comm->next_sched_tag;
  comm->next_sched_tag = *reserved_tags;
  int error = call_mpich(call, request);
  if (!error && comm->next_sched_tag - *reserved_tags > RESERVED_TAGS) {
    error = make_error(MPI_ERR_OTHER, "the chosen algorithm has over 64 chunks: raise its chunk size");
  }
  comm->next_sched_tag = next_tag;
  return error;
}

static bool test_request(MPIR_Request* request, int* error) {
  if (!MPIR_Request_is_complete(request)) return false;
  *error = MPIR_Request_completion_processing(request, MPI_STATUS_IGNORE);
  MPIR_Request_free(request);
  return true;
}

static int create_request(MPIR_Request_kind_t kind, MPIR_Comm* comm, MPIR_Request** request) {
  *request = MPIR_Request_create(kind);
  if (!*request) return make_error(MPI_ERR_NO_MEM, "too many requests");
  MPIR_Comm_add_ref(comm);
  (*request)->comm = comm;
  return MPI_SUCCESS;
}

/* Drops the netmod's reference too. */
static void complete_request(MPIR_Request* request, int error) {
  request->status.MPI_ERROR = error;
  MPIR_Request_complete(request);
}

/* The netmod's persistent requests are those with no type of schedule. */
static int prepare(const struct weir_call* call, MPIR_Request** request) {
  int error = create_request(MPIR_REQUEST_KIND__PREQUEST_COLL, comm_of(call->comm), request);
  if (error) return error;
  MPIR_Comm_save_inactive_request((*request)->comm, *request);
  (*request)->u.persist_coll.sched_type = MPIR_SCHED_INVALID;
  (*request)->u.persist_coll.sched = NULL;
  (*request)->u.persist_coll.real_request = NULL;
  error = netmod->prepare(call, &(*request)->u.persist_coll.sched);
  if (error) MPIR_Request_free(*request);
  return error;
}

int MPIDI_WEIR_restart(MPIR_Request* persistent) {
  MPIR_Request** request = &persistent->u.persist_coll.real_request;
  int error = create_request(MPIR_REQUEST_KIND__COLL, persistent->comm, request);
  if (error) return error;
  MPIR_Request_add_ref(*request);
  return netmod->restart(persistent->u.persist_coll.sched, *request);
}

void MPIDI_WEIR_discard(MPIR_Request* persistent) { netmod->discard(persistent->u.persist_coll.sched); }

int MPIDI_WEIR_collective(const struct weir_call* call, MPIR_Request** request) {
  if (call->form == WEIR_PERSISTENT) return prepare(call, request);
  if (call->form == WEIR_BLOCKING) return netmod->run(call);

  int error = create_request(MPIR_REQUEST_KIND__COLL, comm_of(call->comm), request);
  if (error) return error;
  MPIR_Request_add_ref(*request);
  return netmod->begin(call, *request);
}
