/* What MPICH's generated MPI_ functions call. */
#ifndef WEIR_BINDING_H
#define WEIR_BINDING_H

#include "profile.h"
#include "weir_interface.h"

char MPIDI_WEIR_enter(const char* call);
void MPIDI_WEIR_leave(char* bracket);

/* Until the end of the enclosing function, the rank is inside MPI. */
#define MPIDI_WEIR_BRACKET(call) \
  char bracket __attribute__((cleanup(MPIDI_WEIR_leave))) = MPIDI_WEIR_enter(call)

/* Of a call that waits for requests or tests them. */
struct weir_wait {
  bool only_looks;          /* MPI_Request_get_status and its kin */
  struct MPIR_Comm* failed; /* whose handler gets the call's error */
  struct weir_wait* outer;
};

struct weir_wait* MPIDI_WEIR_begin_wait(struct weir_wait* wait);
void MPIDI_WEIR_end_wait(struct weir_wait* wait);
struct MPIR_Comm* MPIDI_WEIR_failed_comm(struct MPIR_Comm* otherwise);

#define MPIDI_WEIR_WAITING(only_looks) \
  struct weir_wait waiting             \
      __attribute__((cleanup(MPIDI_WEIR_end_wait))) = {only_looks, NULL, MPIDI_WEIR_begin_wait(&waiting)}

double MPIDI_WEIR_wtime(void);

/* A blocking call passes no request. */
int MPIDI_WEIR_collective(const struct weir_call* call, struct MPIR_Request** request);

#endif
