/* The entries in which this netmod has nothing of its own to do. */

int MPIDI_WEIR_init_vcis(int wanted, int* provided) {
  *provided = 1;
  return MPI_SUCCESS;
}

static int MPIDI_NM_rank_is_local(int rank, MPIR_Comm* comm) {
  return MPIDIU_av_is_local(MPIDIU_comm_rank_to_av(comm, rank));
}

/* clang-format off */
int MPIDI_WEIR_init_world(void) { return MPI_SUCCESS; }
int MPIDI_WEIR_post_init(void) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_comm_commit_pre_hook(MPIR_Comm* comm) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_comm_commit_post_hook(MPIR_Comm* comm) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_type_commit_hook(MPIR_Datatype* type) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_type_free_hook(MPIR_Datatype* type) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_op_commit_hook(MPIR_Op* op) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_op_free_hook(MPIR_Op* op) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_win_create_hook(MPIR_Win* win) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_win_allocate_hook(MPIR_Win* win) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_win_allocate_shared_hook(MPIR_Win* win) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_win_create_dynamic_hook(MPIR_Win* win) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_win_attach_hook(MPIR_Win* win, void* base, MPI_Aint size) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_win_detach_hook(MPIR_Win* win, const void* base) { return MPI_SUCCESS; }
int MPIDI_WEIR_mpi_win_free_hook(MPIR_Win* win) { return MPI_SUCCESS; }

/* Memory, windows and partitioned calls are MPICH's generic ones. */
void* MPIDI_WEIR_mpi_alloc_mem(MPI_Aint size, MPIR_Info* info) { return MPIDIG_mpi_alloc_mem(size, info); }
int MPIDI_WEIR_mpi_free_mem(void* memory) { return MPIDIG_mpi_free_mem(memory); }
int MPIDI_WEIR_mpi_win_set_info(MPIR_Win* win, MPIR_Info* info) { return MPIDIG_mpi_win_set_info(win, info); }
int MPIDI_WEIR_mpi_win_get_info(MPIR_Win* win, MPIR_Info** info) { return MPIDIG_mpi_win_get_info(win, info); }
int MPIDI_WEIR_mpi_win_free(MPIR_Win** win) { return MPIDIG_mpi_win_free(win); }
int MPIDI_WEIR_mpi_win_detach(MPIR_Win* win, const void* base) { return MPIDIG_mpi_win_detach(win, base); }
/* clang-format on */

int MPIDI_WEIR_mpi_win_attach(MPIR_Win* win, void* base, MPI_Aint size) {
  return MPIDIG_mpi_win_attach(win, base, size);
}

int MPIDI_WEIR_mpi_win_create(void* base, MPI_Aint size, int unit, MPIR_Info* info, MPIR_Comm* comm,
                              MPIR_Win** win) {
  return MPIDIG_mpi_win_create(base, size, unit, info, comm, win);
}

int MPIDI_WEIR_mpi_win_allocate(MPI_Aint size, int unit, MPIR_Info* info, MPIR_Comm* comm, void* base,
                                MPIR_Win** win) {
  return MPIDIG_mpi_win_allocate(size, unit, info, comm, base, win);
}

int MPIDI_WEIR_mpi_win_allocate_shared(MPI_Aint size, int unit, MPIR_Info* info, MPIR_Comm* comm, void** base,
                                       MPIR_Win** win) {
  return MPIDIG_mpi_win_allocate_shared(size, unit, info, comm, base, win);
}

int MPIDI_WEIR_mpi_win_create_dynamic(MPIR_Info* info, MPIR_Comm* comm, MPIR_Win** win) {
  return MPIDIG_mpi_win_create_dynamic(info, comm, win);
}

int MPIDI_WEIR_mpi_psend_init(const void* buffer, int partitions, MPI_Aint count, MPI_Datatype type, int rank,
                              int tag, MPIR_Comm* comm, MPIR_Info* info, MPIDI_av_entry_t* address,
                              MPIR_Request** request) {
  return MPIDIG_mpi_psend_init(buffer, partitions, count, type, rank, tag, comm, info, request);
}

int MPIDI_WEIR_mpi_precv_init(void* buffer, int partitions, MPI_Aint count, MPI_Datatype type, int rank,
                              int tag, MPIR_Comm* comm, MPIR_Info* info, MPIDI_av_entry_t* address,
                              MPIR_Request** request) {
  return MPIDIG_mpi_precv_init(buffer, partitions, count, type, rank, tag, comm, info, request);
}

static int no_dynamic_processes(void) {
  return make_error(MPI_ERR_UNSUPPORTED_OPERATION, "Weir has no dynamic processes: a run's ranks are fixed");
}

int MPIDI_WEIR_get_local_upids(MPIR_Comm* comm, int** sizes, char** names) { return no_dynamic_processes(); }

int MPIDI_WEIR_upids_to_gpids(int count, int* sizes, char* names, uint64_t* gpids) {
  return no_dynamic_processes();
}

int MPIDI_WEIR_dynamic_send(uint64_t gpid, int tag, const void* buffer, int bytes, int timeout) {
  return no_dynamic_processes();
}

int MPIDI_WEIR_dynamic_recv(int tag, void* buffer, int bytes, int timeout) { return no_dynamic_processes(); }
