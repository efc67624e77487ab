/* The little that the examples share. Like them it is plain C and MPI, and knows nothing of Weir. */
#pragma once

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Zeroed memory, or the end of the job. */
static inline void* allocate(size_t count, size_t size) {
  void* memory = calloc(count + 1, size);
  if (memory == NULL) {
    fprintf(stderr, "out of memory\n");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return memory;
}

/* Argument `place`, or `usual` if there are fewer. 0 if it is not a count from 1 to `most`. */
static inline int count_argument(int argc, char** argv, int place, int usual, int most) {
  if (place >= argc) return usual;
  char* end = NULL;
  const long count = strtol(argv[place], &end, 10);
  return *end == '\0' && count > 0 && count <= most ? (int)count : 0;
}

/* On rank 0, the most seconds that any rank has spent since its `start`. */
static inline double longest_since(double start) {
  const double seconds = MPI_Wtime() - start;
  double longest = 0;
  MPI_Reduce(&seconds, &longest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
  return longest;
}

/* From -1 to 1, and a function of its arguments alone: the data do not depend on the number of ranks. */
static inline double noise(uint64_t stream, uint64_t index) {
  uint64_t bits = stream << 40 ^ index;
  for (int pass = 0; pass < 3; ++pass) bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15 + 1;
  return (double)(bits >> 11) * 0x1p-52 - 1;
}
