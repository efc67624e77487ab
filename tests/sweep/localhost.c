/* Slurm's daemons can be told to listen only on the address of the host's name. Preloaded, this makes that
 * address 127.0.0.1 on any machine. */
#include <stdio.h>
#include <unistd.h>

int gethostname(char* name, size_t size) {
  snprintf(name, size, "localhost");
  return 0;
}
