/* Polling and sleeping. MPICH's loops test a condition and then call MPIDI_WEIR_wait. The condition may come
 * true with no news from the network, as when a schedule takes a local step, so a rank sleeps only after its
 * loop has had a few passes in which nothing happened. Those passes leave the network alone and are free. */

enum { QUIET_PASSES_BEFORE_SLEEP = 3 };
static int quiet_passes;

static const struct weir_pending* current_probe;

static int MPIDI_NM_progress(int vci, int* made_progress) {
  int error = netmod->progress(false, made_progress);
  if (*made_progress) quiet_passes = 0;
  return error;
}

int MPIDI_WEIR_wait(void) {
  int made_progress = 0;
  int error = MPIR_Progress_hook_exec_all(&made_progress);
  if (!error && !made_progress) {
    if (++quiet_passes <= QUIET_PASSES_BEFORE_SLEEP) return MPI_SUCCESS;
    error = netmod->progress(true, &made_progress);
  }
  quiet_passes = 0;
  return error;
}

int MPIDI_WEIR_wait_in_probe(int source, int tag, MPIR_Comm* comm) {
  const struct weir_pending probe = {WEIR_PROBE, source, tag, comm->handle};
  current_probe = &probe;
  int error = MPIDI_WEIR_wait();
  current_probe = NULL;
  return error;
}

/* For a loop that also waits for something outside MPI: it polls instead of sleeping. */
int MPIDI_WEIR_stay_awake(void) {
  quiet_passes = 0;
  return MPID_Progress_test(NULL);
}

static bool describe_request(MPIR_Request* request, struct weir_pending* pending) {
  if (MPIR_Object_get_ref(request) == 0 || MPIR_Request_is_complete(request)) return false;
  if (request->kind == MPIR_REQUEST_KIND__GREQUEST) {
    *pending = (struct weir_pending){WEIR_GENERALIZED, 0, 0, MPI_COMM_NULL};
    return true;
  }
  const bool send = request->kind == MPIR_REQUEST_KIND__SEND;
  MPIR_Comm* comm = request->comm;
  if (!comm || (!send && request->kind != MPIR_REQUEST_KIND__RECV)) return false;

  *pending = (struct weir_pending){send ? WEIR_SEND : WEIR_RECEIVE, 0, 0, comm->handle};
  if (MPIR_is_self_comm(comm)) {
    pending->tag = MPIDI_SELF_REQUEST(request, tag);
    return true;
  }
  if (send) {
    pending->peer = MPIDIG_REQUEST(request, netmod_am.weir).destination;
    pending->tag = MPIDIG_REQUEST(request, netmod_am.weir).tag;
    return MPIDIG_REQUEST(request, netmod_am.weir).by_program;
  }
  pending->peer = MPIDIG_REQUEST(request, u.recv.source);
  pending->tag = MPIDIG_REQUEST(request, u.recv.tag);
  return MPIDIG_REQUEST(request, u.recv.context_id) == comm->recvcontext_id;
}

static void each_pending(void (*visit)(const struct weir_pending*, void*), void* state) {
  if (current_probe) visit(current_probe, state);
  const MPIR_Object_alloc_t* pool = &MPIR_Request_mem[0];
  for (int block = -1; block < pool->indirect_size; block++) {
    MPIR_Request* requests = block < 0 ? pool->direct : pool->indirect[block];
    const int count = block < 0 ? pool->direct_size : REQUEST_NUM_INDICES;
    struct weir_pending pending;
    for (int i = 0; i < count; i++) {
      if (describe_request(&requests[i], &pending)) visit(&pending, state);
    }
  }
}
