/* Simulated time. The driver is preloaded by `weir run`; libmpi does not link it, so that one cached libmpi
 * serves every build folder. Without it MPI_Init fails, and the calls allowed before that still work. */

#pragma GCC visibility push(default)
__attribute__((weak)) void weir_rank_enter(const char* call);
__attribute__((weak)) void weir_rank_leave(void);
__attribute__((weak)) double weir_rank_read_clock(void);
__attribute__((weak)) void weir_rank_charge_copy(size_t bytes, int contiguous);
__attribute__((weak)) void weir_rank_charge_reduce(size_t bytes);
#pragma GCC visibility pop

static __thread const char* outermost_call;
static __thread int depth;

static const char* current_call(void) { return depth > 0 ? outermost_call : ""; }

char MPIDI_WEIR_enter(const char* call) {
  if (depth++ == 0) outermost_call = call;
  quiet_passes = 0;
  if (weir_rank_enter) weir_rank_enter(call);
  return 0;
}

void MPIDI_WEIR_leave(char* bracket) {
  depth--;
  if (weir_rank_leave) weir_rank_leave();
}

/* Some of MPI-IO's error paths leave without having entered. */
static int io_depth;

void MPIDI_WEIR_enter_io(void) {
  if (io_depth++ == 0) MPIDI_WEIR_enter("MPI-IO");
}

void MPIDI_WEIR_leave_io(void) {
  if (io_depth > 0 && --io_depth == 0) MPIDI_WEIR_leave(NULL);
}

double MPIDI_WEIR_wtime(void) { return weir_rank_read_clock(); }

void MPIDI_WEIR_charge_copy(MPI_Aint bytes, bool contiguous) {
  if (weir_rank_charge_copy) weir_rank_charge_copy(bytes, contiguous);
}

void MPIDI_WEIR_charge_reduce(MPI_Aint count, MPI_Datatype type) {
  MPI_Aint size;
  MPIR_Datatype_get_size_macro(type, size);
  weir_rank_charge_reduce(count * size);
}
