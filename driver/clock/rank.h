/* What a communication library tells Weir about the rank that it runs in. None of this touches the network.
 * Outside `weir run` these calls do nothing. */
#ifndef WEIR_RANK_H
#define WEIR_RANK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Bracket every library call. CPU time inside is not the program's compute, and clock reads inside are free.
 * Brackets nest. `call` must be a string literal or live as long; reports name the outermost. */
void weir_rank_enter(const char* call);
void weir_rank_leave(void);

/* Whether the current bracket lies inside another: a library, not the program, made the call. */
int weir_rank_is_nested(void);

/* The rank's clock in picoseconds since the run began. Looking costs nothing. */
int64_t weir_rank_now(void);

/* The same in seconds, as the program's own read of a clock: it costs host.clock_read. Call it outside a
 * bracket. */
double weir_rank_read_clock(void);

/* Host work inside the library, charged at the platform's bandwidths. A long contiguous copy is free. */
void weir_rank_charge_copy(size_t bytes, int contiguous);
void weir_rank_charge_reduce(size_t bytes);

/* Counts a collective call under a row of the run's summary. The four texts must be string literals or live
 * as long. `reason` says why the switch was not used, or is empty. `communicator` is MPI's handle, or 0. */
void weir_rank_count_collective(int communicator, const char* name, const char* path, const char* algorithm,
                                const char* reason, uint64_t bytes, int64_t picoseconds);

/* The path, algorithm and reason of the call that was counted last, or empty texts. */
void weir_rank_last_collective(const char** path, const char** algorithm, const char** reason);

/* ---- For the profile, in MPI's own numbers. A rank below 0 stands for none. */

/* The arguments of the present call. `peer` is its destination, target or root. */
void weir_rank_note_call(int comm, int peer, int tag, int64_t bytes, int source, int receive_tag);

/* The request that the present call makes, tests or frees. */
void weir_rank_note_request(int request);

/* A persistent request starts. */
void weir_rank_note_started(int request);

/* A request has ended, or with 0 the call's own receive. The rest describes the message that came, if any. */
void weir_rank_note_completed(int request, int source, int tag, int64_t bytes);

/* A communicator's life. `member` gives ranks of the run, those of a remote group after the local ones. A
 * context is the same on all members of a group, and on no two communicators of theirs at once. */
void weir_rank_note_created(int comm, int rank, int size, int context, int remote_size, int remote_context,
                            int (*member)(int comm, int index));
void weir_rank_note_named(int comm, const char* name);
void weir_rank_note_freed(int comm);

/* When a run is stuck, `describe` is asked, from inside a wait or a poll, for one line on what the rank is
 * waiting for. It writes at most `size` bytes, the final zero included. */
void weir_rank_on_stuck(void (*describe)(char* text, size_t size));

#ifdef __cplusplus
}
#endif

#endif
