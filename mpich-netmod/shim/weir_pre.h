/* What all of MPICH sees of the netmod. A change here recompiles every file. */
#ifndef WEIR_PRE_H
#define WEIR_PRE_H

struct MPIR_Comm;
struct MPIR_Request;

typedef struct {
  /* Of a send, for the report on a stuck run. */
  int destination, tag;
  bool by_program;

  /* Of a long message on its way in. */
  int peer;
  uint32_t id;
  size_t bytes;
  void* staging;
} MPIDI_WEIR_am_request_t;

typedef char MPIDI_WEIR_request_t, MPIDI_WEIR_comm_t, MPIDI_WEIR_dt_t, MPIDI_WEIR_op_t, MPIDI_WEIR_win_t,
    MPIDI_WEIR_addr_t, MPIDI_WEIR_part_t;

/* What the patches call. */
void MPIDI_WEIR_enter_io(void);
void MPIDI_WEIR_leave_io(void);
void MPIDI_WEIR_charge_copy(MPI_Aint bytes, bool contiguous);
void MPIDI_WEIR_charge_reduce(MPI_Aint count, MPI_Datatype type);
int MPIDI_WEIR_wait(void);
int MPIDI_WEIR_wait_in_probe(int source, int tag, struct MPIR_Comm* comm);
int MPIDI_WEIR_stay_awake(void);
int MPIDI_WEIR_restart(struct MPIR_Request* persistent);
void MPIDI_WEIR_discard(struct MPIR_Request* persistent);

#endif
