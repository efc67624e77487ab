/* Loading the C++ side at MPI_Init, and closing it at MPI_Finalize. */
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

static const struct weir_mpich services = {.error = make_error,
                                           .sent = sent,
                                           .arrived = arrived,
                                           .announced = announced,
                                           .fetched = fetched,
                                           .comm = describe_comm,
                                           .world_rank = world_rank,
                                           .neighbors = count_neighbors,
                                           .type = describe_type,
                                           .copy = MPIR_Localcopy,
                                           .reduce = MPIR_Reduce_local,
                                           .commutes = commutes,
                                           .hold_type = hold_type,
                                           .hold_op = hold_op,
                                           .run = run_mpich,
                                           .reserve_tags = reserve_tags,
                                           .start = start_mpich,
                                           .test = test_request,
                                           .complete = complete_request,
                                           .wait = MPIDI_WEIR_wait,
                                           .current_call = current_call,
                                           .each_pending = each_pending};

static int progress_hook;

/* Debian's libfabric links the PSM libraries, which time the processor against the clock as they load. With a
 * simulated clock they complain on stderr. */
static void* load_quietly(const char* name) {
  const int kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (kept >= 0) dup2(nowhere, STDERR_FILENO);
  void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  if (kept >= 0) dup2(kept, STDERR_FILENO);
  close(kept);
  close(nowhere);
  return library;
}

static int load_netmod(void) {
  char text[512];
  if (!weir_rank_enter) {
    snprintf(text, sizeof text,
             "this program uses Weir's MPI, which needs a simulated network: start it with "
             "`weir run -n RANKS %s`",
             program_invocation_name);
    return make_error(MPI_ERR_OTHER, text);
  }
  void* library = load_quietly("libweir-netmod.so");
  netmod = library ? dlsym(library, MPL_QUOTE(WEIR_NETMOD)) : NULL;
  if (netmod) return MPI_SUCCESS;
  snprintf(text, sizeof text, "start the program with the `weir run` that was built with this libmpi: %s",
           dlerror());
  return make_error(MPI_ERR_OTHER, text);
}

int MPIDI_WEIR_init_local(int* tag_bits) {
  int error = load_netmod();
  if (!error) error = netmod->open(&services, MPIR_Process.rank, MPIR_Process.size, &longest_header);
  if (!error) error = MPIR_Progress_hook_register(netmod->advance, &progress_hook);
  if (error) return error;
  MPIR_Progress_hook_activate(progress_hook);

  MPIR_Process.attrs.wtime_is_global = 1;
  MPIDI_global.pname_len = snprintf(MPIDI_global.pname, sizeof MPIDI_global.pname, "host%d",
                                    MPIR_Process.node_map[MPIR_Process.rank]);
  MPIDI_global.pname_set = 1;
  return MPI_SUCCESS;
}

int MPIDI_WEIR_mpi_finalize_hook(void) {
  int error = netmod->close();
  MPIR_Progress_hook_deactivate(progress_hook);
  MPIR_Progress_hook_deregister(progress_hook);
  return error;
}
