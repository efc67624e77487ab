/* MPICH's communicators, datatypes and operators, as the netmod sees them. */

static struct weir_comm describe_comm(MPI_Comm handle) {
  const MPIR_Comm* comm = comm_of(handle);
  return (struct weir_comm){.rank = comm->rank,
                            .size = comm->local_size,
                            .remote_size = comm->remote_size,
                            .inter = comm->comm_kind == MPIR_COMM_KIND__INTERCOMM,
                            .context_id = comm->context_id,
                            .name = comm->name};
}

/* There are no dynamic processes, so every process is in the first address table, at its rank in the world.
 */
static int MPIDI_NM_comm_get_gpid(MPIR_Comm* comm, int rank, uint64_t* gpid, bool remote) {
  int table = 0, index = 0;
  if (remote || comm->comm_kind == MPIR_COMM_KIND__INTRACOMM) {
    MPIDIU_comm_rank_to_pid(comm, rank, &index, &table);
  } else {
    MPIDIU_comm_rank_to_pid_local(comm, rank, &index, &table);
  }
  *gpid = index;
  return MPI_SUCCESS;
}

static int peer_of(MPIR_Comm* comm, int rank) {
  uint64_t peer;
  MPIDI_NM_comm_get_gpid(comm, rank, &peer, true);
  return (int)peer;
}

static int world_rank(MPI_Comm comm, int rank) { return peer_of(comm_of(comm), rank); }

static int count_neighbors(MPI_Comm comm, int* sources, int* destinations) {
  int weighted;
  return MPIR_Topo_canon_nhb_count(comm_of(comm), sources, destinations, &weighted);
}

static struct weir_type describe_type(MPI_Datatype handle) {
  struct weir_type type;
  int contiguous;
  MPIR_Datatype_get_size_macro(handle, type.size);
  MPIR_Datatype_get_extent_macro(handle, type.extent);
  MPIR_Type_get_true_extent_impl(handle, &type.true_lb, &type.true_extent);
  MPIR_Datatype_is_contig(handle, &contiguous);
  type.contiguous = contiguous;
  return type;
}

static void hold_type(MPI_Datatype type, bool hold) {
  if (hold) {
    MPIR_Datatype_add_ref_if_not_builtin(type);
  } else {
    MPIR_Datatype_release_if_not_builtin(type);
  }
}

static void hold_op(MPI_Op op, bool hold) {
  if (hold) {
    MPIR_Op_add_ref_if_not_builtin(op);
  } else {
    MPIR_Op_release_if_not_builtin(op);
  }
}

int MPIDI_WEIR_mpi_comm_free_hook(MPIR_Comm* comm) {
  if (netmod) netmod->comm_freed(comm->handle);
  return MPI_SUCCESS;
}

static bool commutes(MPI_Op op) { return MPIR_Op_is_commutative(op); }

static const char rules_key[] = "weir_collectives";

/* A split may leave a rank with no communicator. */
int MPIDI_WEIR_comm_set_hints(MPIR_Comm* comm, MPIR_Info* info) {
  const char* rules = comm ? MPIR_Info_lookup(info, rules_key) : NULL;
  return rules ? netmod->set_rules(comm->handle, rules) : MPI_SUCCESS;
}

int MPIDI_WEIR_comm_get_hints(MPIR_Comm* comm, MPIR_Info* info) {
  const char* rules = netmod->rules(comm->handle);
  return rules ? MPIR_Info_set_impl(info, rules_key, rules) : MPI_SUCCESS;
}
