/* Loads MPI as an interpreter does, and prints the clock. */
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
  void* mpi = dlopen("libmpich.so.12", RTLD_NOW | RTLD_LOCAL);
  ((int (*)(int*, char***))dlsym(mpi, "MPI_Init"))(NULL, NULL);
  printf("%f\n", ((double (*)(void))dlsym(mpi, "MPI_Wtime"))());
  return ((int (*)(void))dlsym(mpi, "MPI_Finalize"))();
}
