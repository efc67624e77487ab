#include "cli/launch/resources.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <span>

#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"
#include "rtl-sim/time/descriptor.hpp"

namespace weir::launch {
namespace {

// The least that a port of an idle switch takes, on the fast engine and as RTL.
constexpr double fast_port_bytes = 1.5 * (1 << 10), rtl_port_bytes = 40 << 10;

// The least value of a file in this process's control group and those above it, as a batch system sets them.
// Version 2 of control groups has one tree for all controllers, whose name is empty.
double group_limit(const std::string& controller, const char* name) {
  double least = std::numeric_limits<double>::infinity();
  std::filesystem::path group = "/";
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string_view rest = std::string_view(line).substr(line.find(':') + 1);
    if (rest.starts_with(controller + ":/")) group = rest.substr(controller.size() + 1);
  }
  for (;; group = group.parent_path()) {
    const std::filesystem::path file =
        std::filesystem::path("/sys/fs/cgroup") / controller / group.relative_path() / name;
    if (double limit = 0; std::ifstream(file) >> limit) least = std::min(least, limit);
    if (!group.has_relative_path()) return least;
  }
}

rlimit limit_on(int resource) {
  rlimit limit{};
  sim::checked(getrlimit(resource, &limit), "getrlimit");
  return limit;
}

void require_processes(Rank ranks) {
  constexpr Rank launchers_own = 3;
  const Rank needed = ranks + launchers_own;
  if (const rlim_t limit = limit_on(RLIMIT_NPROC).rlim_cur; getuid() != 0 && limit < needed)
    refuse("{} ranks need {} processes, but the limit (ulimit -u) is {}", ranks, needed, limit);
  if (const double limit = std::min(group_limit("", "pids.max"), group_limit("pids", "pids.max"));
      limit < needed)
    refuse("{} ranks need {} processes, but the container's limit (pids.max) is {}", ranks, needed, limit);
}

void require_files(Rank ranks) {
  constexpr rlim_t other_files = 80;
  if (const rlim_t limit = limit_on(RLIMIT_NOFILE).rlim_max; limit < ranks + other_files)
    refuse("{} ranks need {} open files, but the limit (ulimit -Hn) is {}", ranks, ranks + other_files,
           limit);
}

void require_size(Rank ranks, std::size_t bytes, int resource, const char* name) {
  if (const rlim_t limit = limit_on(resource).rlim_cur; limit < bytes) {
    refuse("{} ranks share {} with the simulator, but the limit on {} is {}", ranks, readable_size(bytes),
           name, readable_size(limit));
  }
}

}  // namespace

double memory_limit() {
  const double machine =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return std::min({machine, group_limit("", "memory.max"), group_limit("memory", "memory.limit_in_bytes")});
}

void require_memory(double bytes, const std::string& what, const std::string& remedy) {
  if (const double limit = memory_limit(); bytes > limit) {
    refuse("{} needs about {} of memory, and this machine has {}; {}", what, readable_size(bytes),
           readable_size(limit), remedy);
  }
}

void require_room_for_network(const manager::Network& network, bool is_rtl) {
  double bytes = 0;
  for (const manager::Switch& each : network.switches) {
    bytes += static_cast<double>(each.peers.size()) * (is_rtl ? rtl_port_bytes : fast_port_bytes) +
             static_cast<double>(std::span(each.routes).size_bytes());
  }
  require_memory(bytes, "this run", is_rtl ? "lower -n, or use --engine fast" : "lower -n");
  if (const auto limit = static_cast<double>(limit_on(RLIMIT_AS).rlim_cur); limit < bytes) {
    refuse("this run needs over {}, but the limit on address space (ulimit -v) is {}", readable_size(bytes),
           readable_size(limit));
  }
}

void require_room(Rank ranks, std::size_t shared_bytes, std::size_t rtl_ports) {
  require_memory(ranks * rank_bytes + static_cast<double>(rtl_ports) * rtl_port_bytes, "this run",
                 rtl_ports > 0 ? "lower -n, or use --engine fast"
                               : "lower -n, or use `weir traffic`, which starts no processes");
  require_processes(ranks);
  require_files(ranks);
  require_size(ranks, shared_bytes, RLIMIT_FSIZE, "a file's size (ulimit -f)");
  require_size(ranks, shared_bytes, RLIMIT_AS, "address space (ulimit -v)");
}

}  // namespace weir::launch
