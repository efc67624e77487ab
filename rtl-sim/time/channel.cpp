#include "rtl-sim/time/channel.hpp"

#include <sys/eventfd.h>
#include <sys/mman.h>

#include <cmath>

namespace weir::sim {
namespace {

// Scripts use the low numbers as they please, and a standard stream that was closed must stay closed.
Descriptor out_of_the_way(int number, const char* what) {
  constexpr int lowest = 64;
  const Descriptor original(checked(number, what));
  return Descriptor(checked(fcntl(number, F_DUPFD, lowest), what));
}

std::size_t total_size(std::span<const std::string> texts) {
  std::size_t total = 0;
  for (const std::string& text : texts) total += text.size();
  return total;
}

Picoseconds noise_period(const HostKeys& host) {
  if (host.noise == 0) return {};
  const double period = static_cast<double>(host.noise_length.count()) / host.noise;
  return Picoseconds(std::llround(std::min(period, static_cast<double>(abi::end_of_time.count()) / 2)));
}

}  // namespace

Channel::Channel(const Platform& platform, Rank ranks, Rank ranks_per_host, const ClockOptions& clocks)
    : ranks_(ranks),
      size_(size_for(ranks, clocks)),
      memory_(out_of_the_way(memfd_create("weir", MFD_ALLOW_SEALING), "cannot create the ranks' memory")),
      doorbell_(out_of_the_way(eventfd(0, EFD_NONBLOCK), "cannot create the doorbell")) {
  checked(ftruncate(memory(), size_), "cannot size the ranks' memory");
  checked(fcntl(memory(), F_ADD_SEALS, abi::channel_seals), "cannot seal the ranks' memory");
  void* start = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, memory(), 0);
  checked(start == MAP_FAILED ? -1 : 0, "cannot map the ranks' memory");
  start_ = static_cast<std::byte*>(start);

  const HostKeys& host = platform.host;
  header().settings = {.magic = abi::channel_magic,
                       .version = abi::channel_version,
                       .ranks = ranks,
                       .ranks_per_host = ranks_per_host,
                       .launcher = getpid(),
                       .doorbell = doorbell(),
                       .measures_compute = clocks.measures_compute,
                       .overhead = host.overhead,
                       .poll = host.poll,
                       .clock_read = host.clock_read,
                       .compute_floor = host.compute_floor,
                       .copy_bandwidth = host.copy_bandwidth,
                       .reduce_bandwidth = host.reduce_bandwidth,
                       .compute_scale = host.compute_scale,
                       .noise_period = noise_period(host),
                       .noise_length = host.noise_length,
                       .seed = clocks.seed,
                       .keeps_journal = clocks.keeps_journal,
                       .replays = !clocks.recording.empty()};
  header().settings.switches = platform.configuration();
  header().settings.switches.name = {};
  std::memcpy(&settings_, &header().settings, sizeof settings_);

  std::size_t end = header().recordings[0] = abi::slot_offset(ranks);
  for (std::size_t rank = 0; rank < clocks.recording.size(); ++rank) {
    const std::string& bytes = clocks.recording[rank];
    end += bytes.copy(reinterpret_cast<char*>(start_ + end), bytes.size());
    header().recordings[rank + 1] = end;
  }
}

Channel::~Channel() { munmap(start_, size_); }

std::size_t Channel::size_for(Rank ranks, const ClockOptions& clocks) {
  return abi::slot_offset(ranks) + total_size(clocks.recording);
}

bool Channel::has_its_settings() const {
  return std::ranges::equal(as_bytes(std::span(&settings_, 1)), as_bytes(std::span(&header().settings, 1)));
}

}  // namespace weir::sim
