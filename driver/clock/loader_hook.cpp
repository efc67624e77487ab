// libweir-loader.so, which `weir run` names in LD_AUDIT. The dynamic linker asks it before it looks for any
// library, so a program gets Weir's MPI whatever its RPATH, and even if it opens another by its full path.
// With MPI in LD_PRELOAD instead, every shell would load it, and it would hide a PMPI tool or a library of
// serial stubs that the program is linked to.
//
// It uses no C library, for it would get a second copy of one, in every process.
#include <fcntl.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdint>

#include "driver/clock/run_protocol.hpp"

namespace {

using namespace weir::driver;

// Each is in Weir's lib/ under the same name.
constexpr std::array replaced{"libmpi.so",         "libmpi.so.12",      "libmpich.so.12",
                              "libmpifort.so",     "libmpifort.so.12",  "libmpichfort.so.12",
                              "libweir-driver.so", "libweir-netmod.so", "libweir-cxx-bindings.so"};

// Every version of Open MPI loads this.
constexpr const char* open_mpi = "libopen-pal.so";

const char* folder = nullptr;
long pmi_socket = -1;
std::array<char, PATH_MAX> answer;

// The rest of `text`, or null if it starts otherwise.
const char* after(const char* prefix, const char* text) {
  while (*prefix != 0) {
    if (*prefix++ != *text++) return nullptr;
  }
  return text;
}

const char* end_of(const char* text) {
  while (*text != 0) ++text;
  return text;
}

const char* file_name(const char* path) {
  const char* name = end_of(path);
  while (name > path && name[-1] != '/') --name;
  return name;
}

const char* value_of(const char* name, char** environment) {
  for (; *environment != nullptr; ++environment) {
    if (const char* rest = after(name, *environment); rest != nullptr && *rest == '=') return rest + 1;
  }
  return nullptr;
}

long system_call(long number, long first, long second, long third) {
#if defined(__x86_64__)
  asm volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third) : "rcx", "r11", "memory");
  return number;
#elif defined(__aarch64__)
  register long x8 asm("x8") = number, x0 asm("x0") = first, x1 asm("x1") = second, x2 asm("x2") = third;
  asm volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
#else
#error "this processor's system call is missing"
#endif
}

void send(long file, const char* text) {
  system_call(SYS_write, file, reinterpret_cast<long>(text), end_of(text) - text);
}

[[gnu::constructor]] void read_environment(int /*count*/, char** /*arguments*/, char** environment) {
  if (environment == nullptr) return;
  folder = value_of(mpi_folder_variable, environment);
  const char* digit = value_of("PMI_FD", environment);
  if (digit == nullptr) return;
  for (pmi_socket = 0; *digit != 0; ++digit) pmi_socket = 10 * pmi_socket + *digit - '0';
}

const char* in_folder(const char* name) {
  std::size_t length = 0;
  for (const char* part : {folder, "/", name}) {
    while (*part != 0 && length + 1 < answer.size()) answer[length++] = *part++;
  }
  answer[length] = 0;
  return answer.data();
}

}  // namespace

extern "C" {

// Version 1 has all that is used here, and every linker accepts it.
unsigned la_version(unsigned /*version*/) { return 1; }

char* la_objsearch(const char* name, std::uintptr_t* /*cookie*/, unsigned flag) {
  if (flag == LA_SER_ORIG && folder != nullptr) {
    for (const char* library : replaced) {
      const char* rest = after(library, file_name(name));
      if (rest != nullptr && *rest == 0) return const_cast<char*>(in_folder(library));
    }
  }
  return const_cast<char*>(name);
}

unsigned la_objopen(link_map* map, Lmid_t /*lmid*/, std::uintptr_t* /*cookie*/) {
  if (folder == nullptr) return 0;
  const char* name = file_name(map->l_name);
  if (after(open_mpi, name) != nullptr) {
    send(pmi_socket, loaded_open_mpi.request);
    system_call(SYS_exit_group, 1, 0, 0);
  }
  const bool is_mpi = after("libmpi.so", name) != nullptr || after("libmpich.so", name) != nullptr;
  if (is_mpi && pmi_socket >= 0 && system_call(SYS_fcntl, pmi_socket, F_GETFD, 0) < 0) {
    send(STDERR_FILENO,
         "weir: this process cannot start MPI, because its parent closed the rank's open files; in Python, "
         "pass close_fds=False\n");
  }
  return 0;
}
}
