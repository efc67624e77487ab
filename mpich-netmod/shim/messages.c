/* Active messages. MPICH is told that every message is eager, so it makes no handshake of its own; the netmod
 * makes one for a long message, and MPICH then takes it as a transport rendezvous. */

static size_t longest_header;

static MPI_Aint MPIDI_NM_am_hdr_max_sz(void) { return longest_header; }
static MPI_Aint MPIDI_NM_am_eager_limit(void) { return longest_header; }
static MPI_Aint MPIDI_NM_am_eager_buf_limit(void) { return longest_header; }

static bool MPIDI_NM_am_check_eager(MPI_Aint header_bytes, MPI_Aint bytes, const void* data, MPI_Aint count,
                                    MPI_Datatype type, MPIR_Request* request) {
  return true;
}

static int MPIDI_NM_am_isend(int rank, MPIR_Comm* comm, int handler, const void* header,
                             MPI_Aint header_bytes, const void* data, MPI_Aint count, MPI_Datatype type,
                             int from_vci, int to_vci, MPIR_Request* request) {
  if (handler == MPIDIG_SEND) {
    const MPIDIG_hdr_t* envelope = header;
    MPIDIG_REQUEST(request, netmod_am.weir) = (MPIDI_WEIR_am_request_t){
        .destination = rank, .tag = envelope->tag, .by_program = envelope->context_id == comm->context_id};
  }
  return netmod->send(peer_of(comm, rank), handler, header, header_bytes, data, count, type, request);
}

static int MPIDI_NM_am_isend_reply(MPIR_Comm* comm, int rank, int handler, const void* header,
                                   MPI_Aint header_bytes, const void* data, MPI_Aint count, MPI_Datatype type,
                                   int from_vci, int to_vci, MPIR_Request* request) {
  return MPIDI_NM_am_isend(rank, comm, handler, header, header_bytes, data, count, type, 0, 0, request);
}

static int MPIDI_NM_am_send_hdr(int rank, MPIR_Comm* comm, int handler, const void* header,
                                MPI_Aint header_bytes, int from_vci, int to_vci) {
  return netmod->send(peer_of(comm, rank), handler, header, header_bytes, NULL, 0, MPI_BYTE, NULL);
}

static int MPIDI_NM_am_send_hdr_reply(MPIR_Comm* comm, int rank, int handler, const void* header,
                                      MPI_Aint header_bytes, int from_vci, int to_vci) {
  return MPIDI_NM_am_send_hdr(rank, comm, handler, header, header_bytes, 0, 0);
}

static void MPIDI_NM_am_request_init(MPIR_Request* request) {
  MPIDIG_REQUEST(request, netmod_am.weir).by_program = false;
}

static void MPIDI_NM_am_request_finalize(MPIR_Request* request) {}

static int sent(int handler, MPIR_Request* request) { return MPIDIG_global.origin_cbs[handler](request); }

static int arrived(int handler, void* header, void* data, size_t bytes) {
  return MPIDIG_global.target_msg_cbs[handler](header, data, bytes, 0, NULL);
}

/* Contiguous data goes straight to its place. What a short receive has no room for stays behind. */
static int fetch(MPIR_Request* request) {
  MPIDI_WEIR_am_request_t* own = &MPIDIG_REQUEST(request, netmod_am.weir);
  const struct weir_offer offer = {own->peer, own->id, own->bytes};
  void* buffer;
  bool contiguous;
  MPI_Aint room, offered;
  MPIDIG_get_recv_buffer(&buffer, &room, &contiguous, &offered, request);
  if (contiguous) {
    own->staging = NULL;
    own->bytes = MPL_MIN(own->bytes, (size_t)room);
  } else {
    buffer = own->staging = MPL_malloc(own->bytes, MPL_MEM_BUFFER);
    if (!buffer) return make_error(MPI_ERR_NO_MEM, "no memory to unpack a long message");
  }
  return netmod->fetch(offer, buffer, own->bytes, request);
}

static MPIDIG_recv_data_copy_cb MPIDI_NM_am_get_data_copy_cb(uint32_t attributes) { return fetch; }

static int announced(int handler, void* header, struct weir_offer offer) {
  MPIR_Request* request = NULL;
  int error = MPIDIG_global.target_msg_cbs[handler](
      header, NULL, offer.bytes, MPIDIG_AM_ATTR__IS_ASYNC | MPIDIG_AM_ATTR__IS_RNDV, &request);
  if (error) return error;
  MPIDI_WEIR_am_request_t* own = &MPIDIG_REQUEST(request, netmod_am.weir);
  own->peer = offer.peer;
  own->id = offer.id;
  own->bytes = offer.bytes;
  return MPIDIG_recv_initialized(request) ? fetch(request) : MPI_SUCCESS;
}

static int fetched(MPIR_Request* request) {
  const MPIDI_WEIR_am_request_t* own = &MPIDIG_REQUEST(request, netmod_am.weir);
  if (own->staging) {
    MPIDIG_recv_copy(own->staging, request);
    MPL_free(own->staging);
  } else {
    MPIDIG_recv_done(own->bytes, request);
  }
  return MPIDIG_REQUEST(request, req->target_cmpl_cb)(request);
}
