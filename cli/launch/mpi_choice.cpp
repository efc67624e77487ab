#include "cli/launch/mpi_choice.hpp"

#include "cli/launch/own_mpi.hpp"
#include "driver/clock/run_protocol.hpp"

namespace weir::launch {

void choose_mpi(Mpi mpi, Environment& environment) {
  std::string& path = environment["LD_LIBRARY_PATH"];
  const std::string libraries = path.substr(0, path.find(':'));
  if (mpi != Mpi::weir) {
    path.insert(libraries.size(), "/driver");
    environment.erase(driver::mpi_folder_variable);  // an outer run's
    if (mpi == Mpi::own) point_own_mpi_at_provider(environment);
    return;
  }
  environment[driver::mpi_folder_variable] = libraries;
  environment["LD_PRELOAD"] += ":libweir-cxx-bindings.so";
  std::string& hooks = environment["LD_AUDIT"];
  hooks += (hooks.empty() ? "" : ":") + libraries + "/libweir-loader.so";
  // With a hook, glibc sizes thread-local storage before it has seen the libraries, and jemalloc's would not
  // fit.
  std::string& tunables = environment["GLIBC_TUNABLES"];
  tunables = "glibc.rtld.optional_static_tls=8192" + (tunables.empty() ? "" : ':' + tunables);
}

std::string open_mpi_remedy() {
  return "the program is linked to Open MPI, and Weir's MPI can stand in only for MPICH.\n"
         "Rebuild it with Weir's mpicc, or install its MPICH build. To keep Open MPI, see --mpi own";
}

std::string no_attachment_remedy(Mpi mpi) {
  const std::string fact = "no rank attached to the simulated network, so no communication was simulated.\n";
  const std::string if_serial = ".\nIf it is not meant to communicate, add --mpi none";
  if (mpi == Mpi::own) {
    return fact + "Make the program's MPI use libfabric's provider `weir`, or leave out --mpi own" +
           if_serial;
  }
  return fact +
         "Link the program dynamically to an MPICH or with Weir's mpicc, and let its wrappers keep the "
         "environment and open files" +
         if_serial;
}

}  // namespace weir::launch
