#include "rtl-sim/time/channel.hpp"

#include <sys/eventfd.h>
#include <sys/mman.h>

namespace weir::sim {
namespace {

// Scripts use the low numbers as they please, and a standard stream that was closed must stay closed.
Descriptor out_of_the_way(int number, const char* what) {
  constexpr int lowest = 64;
  const Descriptor original(checked(number, what));
  return Descriptor(checked(fcntl(number, F_DUPFD, lowest), what));
}

}  // namespace

Channel::Channel(const Platform& platform, Rank ranks, Rank ranks_per_host, bool measures_compute)
    : ranks_(ranks),
      memory_(out_of_the_way(memfd_create("weir", MFD_ALLOW_SEALING), "cannot create the ranks' memory")),
      doorbell_(out_of_the_way(eventfd(0, EFD_NONBLOCK), "cannot create the doorbell")) {
  checked(ftruncate(memory(), abi::slot_offset(ranks)), "cannot size the ranks' memory");
  checked(fcntl(memory(), F_ADD_SEALS, abi::channel_seals), "cannot seal the ranks' memory");
  void* start = mmap(nullptr, abi::slot_offset(ranks), PROT_READ | PROT_WRITE, MAP_SHARED, memory(), 0);
  checked(start == MAP_FAILED ? -1 : 0, "cannot map the ranks' memory");
  start_ = static_cast<std::byte*>(start);

  const HostKeys& host = platform.host;
  header().settings = {.magic = abi::channel_magic,
                       .version = abi::channel_version,
                       .ranks = ranks,
                       .ranks_per_host = ranks_per_host,
                       .launcher = getpid(),
                       .doorbell = doorbell(),
                       .measures_compute = measures_compute,
                       .overhead = host.overhead,
                       .poll = host.poll,
                       .clock_read = host.clock_read,
                       .compute_floor = host.compute_floor,
                       .copy_bandwidth = host.copy_bandwidth,
                       .reduce_bandwidth = host.reduce_bandwidth,
                       .compute_scale = host.compute_scale};
  header().settings.switch_configuration.assign(platform.switches.configuration);
}

Channel::~Channel() { munmap(start_, abi::slot_offset(ranks_)); }

}  // namespace weir::sim
