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

double MPIDI_WEIR_wtime(void);

/* A blocking call passes no request. */
int MPIDI_WEIR_collective(const struct weir_call* call, struct MPIR_Request** request);

#endif
