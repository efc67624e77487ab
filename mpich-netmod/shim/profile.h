/* What MPICH tells the profile. The driver decides what is worth keeping. */
#ifndef WEIR_PROFILE_H
#define WEIR_PROFILE_H

/* A call's arguments, once they have been checked. A rank that the call lacks is MPI_PROC_NULL. */
void MPIDI_WEIR_note_call(MPI_Comm comm, int peer, int tag, MPI_Count count, MPI_Datatype type, int source,
                          int receive_tag);

/* The request that the call made, frees, or tests first. */
void MPIDI_WEIR_note_request(MPI_Request request);
void MPIDI_WEIR_note_tested(int count, const MPI_Request* requests);

void MPIDI_WEIR_note_started(int count, const MPI_Request* requests);

/* The message of a blocking receive, and a request on its way back to the program. */
void MPIDI_WEIR_note_received(const MPI_Status* status);
void MPIDI_WEIR_note_completed(MPIR_Request* request);

void MPIDI_WEIR_note_created(MPIR_Comm* comm);
void MPIDI_WEIR_note_named(MPIR_Comm* comm);
void MPIDI_WEIR_note_freed(MPIR_Comm* comm);

#endif
