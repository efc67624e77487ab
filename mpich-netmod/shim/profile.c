/* Turns MPICH's objects into the numbers of driver/clock/rank.h. None of this runs before MPI_Init has found
 * the driver. */

#pragma GCC visibility push(default)
__attribute__((weak)) void weir_rank_note_call(int comm, int peer, int tag, int64_t bytes, int source,
                                               int receive_tag);
__attribute__((weak)) void weir_rank_note_request(int request);
__attribute__((weak)) void weir_rank_note_started(int request);
__attribute__((weak)) void weir_rank_note_completed(int request, int source, int tag, int64_t bytes);
__attribute__((weak)) void weir_rank_note_created(int comm, int rank, int size, int context, int remote_size,
                                                  int remote_context, int (*member)(int comm, int index));
__attribute__((weak)) void weir_rank_note_named(int comm, const char* name);
__attribute__((weak)) void weir_rank_note_freed(int comm);
#pragma GCC visibility pop

void MPIDI_WEIR_note_call(MPI_Comm comm, int peer, int tag, MPI_Count count, MPI_Datatype type, int source,
                          int receive_tag) {
  MPI_Aint size = 0;
  if (count > 0) MPIR_Datatype_get_size_macro(type, size);
  weir_rank_note_call(comm, peer, tag, count * size, source, receive_tag);
}

/* Requests that were complete from the start share a few handles, which therefore name nothing. */
static bool is_own(MPI_Request request) {
  return request != MPI_REQUEST_NULL && HANDLE_GET_KIND(request) != HANDLE_KIND_BUILTIN;
}

void MPIDI_WEIR_note_request(MPI_Request request) {
  if (is_own(request)) weir_rank_note_request(request);
}

void MPIDI_WEIR_note_tested(int count, const MPI_Request* requests) {
  for (int i = 0; i < count; i++) {
    if (is_own(requests[i])) return weir_rank_note_request(requests[i]);
  }
}

void MPIDI_WEIR_note_started(int count, const MPI_Request* requests) {
  for (int i = 0; i < count; i++) weir_rank_note_started(requests[i]);
}

static void note_status(int request, const MPI_Status* status) {
  const int source = MPIR_STATUS_GET_CANCEL_BIT(*status) ? MPI_PROC_NULL : status->MPI_SOURCE;
  weir_rank_note_completed(request, source, status->MPI_TAG, MPIR_STATUS_GET_COUNT(*status));
}

void MPIDI_WEIR_note_received(const MPI_Status* status) { note_status(0, status); }

void MPIDI_WEIR_note_completed(MPIR_Request* request) {
  if (!is_own(request->handle) || !MPIR_Request_is_active(request)) return;
  if (request->kind == MPIR_REQUEST_KIND__PREQUEST_RECV) {
    note_status(request->handle, &request->u.persist.real_request->status);
  } else if (request->kind == MPIR_REQUEST_KIND__RECV || request->kind == MPIR_REQUEST_KIND__PART_RECV) {
    note_status(request->handle, &request->status);
  } else {
    weir_rank_note_completed(request->handle, MPI_PROC_NULL, 0, 0);
  }
}

/* The remote group follows the local one. */
static int member_of(MPI_Comm handle, int index) {
  MPIR_Comm* comm = comm_of(handle);
  const bool remote = index >= comm->local_size;
  uint64_t member;
  MPIDI_NM_comm_get_gpid(comm, remote ? index - comm->local_size : index, &member, remote);
  return (int)member;
}

void MPIDI_WEIR_note_created(MPIR_Comm* comm) {
  const bool inter = comm->comm_kind == MPIR_COMM_KIND__INTERCOMM;
  weir_rank_note_created(comm->handle, comm->rank, comm->local_size, comm->recvcontext_id,
                         inter ? comm->remote_size : 0, comm->context_id, member_of);
  if (comm->handle == MPI_COMM_WORLD) weir_rank_note_named(comm->handle, "MPI_COMM_WORLD");
  if (comm->handle == MPI_COMM_SELF) weir_rank_note_named(comm->handle, "MPI_COMM_SELF");
}

void MPIDI_WEIR_note_named(MPIR_Comm* comm) { weir_rank_note_named(comm->handle, comm->name); }

void MPIDI_WEIR_note_freed(MPIR_Comm* comm) { weir_rank_note_freed(comm->handle); }
