/* A request on its way back to the program, in two points where MPICH departs from the standard. An error
 * goes to the handler of the request's communicator, also from a call that takes many requests. And a
 * persistent request stays active through MPI_Request_get_status. */

/* MPICH's own function, which a patch has renamed. */
int MPIDI_WEIR_finish_request(MPIR_Request* request, MPI_Status* status);

static struct weir_wait* current_wait;

/* Gives the wait that a callback has interrupted, if any. */
struct weir_wait* MPIDI_WEIR_begin_wait(struct weir_wait* wait) {
  struct weir_wait* outer = current_wait;
  current_wait = wait;
  return outer;
}

void MPIDI_WEIR_end_wait(struct weir_wait* wait) {
  current_wait = wait->outer;
  if (wait->failed) MPIR_Comm_release(wait->failed);
}

MPIR_Comm* MPIDI_WEIR_failed_comm(MPIR_Comm* otherwise) {
  return current_wait && current_wait->failed ? current_wait->failed : otherwise;
}

static int look_at(MPIR_Request* persistent, MPI_Status* status) {
  const MPIR_Request_kind_t kind = persistent->kind;
  MPIR_Request* run = persistent;
  if (kind == MPIR_REQUEST_KIND__PREQUEST_COLL) run = persistent->u.persist_coll.real_request;
  if (kind == MPIR_REQUEST_KIND__PREQUEST_SEND || kind == MPIR_REQUEST_KIND__PREQUEST_RECV) {
    run = persistent->u.persist.real_request;
  }
  MPIR_Request_extract_status(run, status);
  return run->status.MPI_ERROR;
}

int MPIR_Request_completion_processing(MPIR_Request* request, MPI_Status* status) {
  struct weir_wait* wait = current_wait;
  const bool stays_active =
      wait && wait->only_looks && MPIR_Request_is_persistent(request) && MPIR_Request_is_active(request);
  const int error = stays_active ? look_at(request, status) : MPIDI_WEIR_finish_request(request, status);

  /* The request may hold the last reference. */
  if (error && wait && request->comm && request->kind != MPIR_REQUEST_KIND__RMA) {
    MPIR_Comm* earlier = wait->failed;
    wait->failed = request->comm;
    MPIR_Comm_add_ref(wait->failed);
    if (earlier) MPIR_Comm_release(earlier);
  }
  return error;
}
