#include "rtl-sim/traffic/hosts.hpp"

#include "rtl-sim/engines/packet.hpp"
#include "rtl-sim/fabric/kernel.hpp"
#include "rtl-sim/fabric/run_error.hpp"

namespace weir::traffic {
namespace {

// Keeps a busy turn short, for Ctrl-C is noticed between turns.
constexpr sim::Cycle longest_turn = 128;

// Looking at a host for about this long costs as much as a trip through the heap.
constexpr sim::Cycle near_cycles = 1024;

}  // namespace

Hosts::Hosts(const Platform& chosen, const manager::Network& network, Picoseconds warm_up,
             Picoseconds duration, const sim::Observation& observation)
    : platform(chosen),
      shape(chosen.shape()),
      ranks_per_host(network.ranks_per_host),
      lookahead_(sim::Fabric::lookahead(chosen, network)),
      hosts_(network.placement.size()),
      pointers_(plug_in()),
      fabric_(chosen, network, pointers_, observation),
      warm_up_(warm_up),
      duration_(duration) {}

std::vector<sim::Host*> Hosts::plug_in() {
  std::vector<sim::Host*> pointers;
  for (Host& host : hosts_) {
    host.all = this;
    host.rank = pointers.size();
    pointers.push_back(&host);
  }
  return pointers;
}

std::uint8_t Hosts::add(Load& load) {
  loads_.push_back(&load);
  return loads_.size();
}

void Hosts::release(Picoseconds at) {
  released_at_ = std::max(released_at_, at);
  if (--holds_ != 0) return;
  const Picoseconds first = next_edge(released_at_), from = first + next_edge(warm_up_);
  for (Load* each : loads_) each->start({first, from, from + next_edge(duration_)});
}

Picoseconds Hosts::ends_at() const {
  Picoseconds latest{};
  for (const Load* each : loads_) latest = std::max(latest, each->ends_at());
  return latest;
}

Picoseconds Hosts::next_edge(Picoseconds time) const {
  return sim::cycles_for(time, platform.switches.cycle) * platform.switches.cycle;
}

bool Hosts::advance() {
  const Picoseconds latency = lookahead_, cycle = platform.switches.cycle;
  const Picoseconds next_step = step_all(frontier_ + latency), next_event = sim::next_device_work();
  if (next_step == never && next_event == never) return false;
  if (std::min(next_step, next_event) >= abi::end_of_time) {
    throw sim::RunError("the run has reached the limit of simulated time, 53 days");
  }

  // No command can arrive before this.
  Picoseconds limit = next_step == never ? never : next_step + latency;
  if (next_event != never) limit = std::min(limit, next_event + std::min(2 * latency, longest_turn * cycle));
  frontier_ = limit - limit % cycle;
  sim::run_devices_until(frontier_ - Picoseconds(1));
  return true;
}

void Hosts::list(Rank rank) {
  if (!std::exchange(hosts_[rank].is_near, true)) near_.push_back(rank);
}

// Returns the time of the earliest step that is left.
Picoseconds Hosts::step_all(Picoseconds horizon) {
  for (; !far_.empty() && far_.top().at < horizon; far_.pop()) list(far_.top().token);
  const Picoseconds soon = horizon + near_cycles * platform.switches.cycle;
  Picoseconds earliest = far_.empty() ? never : far_.top().at;
  std::erase_if(near_, [&](Rank rank) {
    Host& host = hosts_[rank];
    while (host.due() < horizon) step(host);
    const Picoseconds due = host.due();
    earliest = std::min(earliest, due);
    host.is_near = due < soon;
    if (!host.is_near && due != never && std::exchange(host.parked_until, due) != due) far_.push({due, rank});
    return !host.is_near;
  });
  return earliest;
}

// A token with no load's mark gives that many bytes back to the send queue. Blocked steps keep their times,
// so the message that has waited longest goes first.
void Hosts::step(Host& host) {
  present_ = host.steps.top();
  host.steps.pop();
  host.clock = std::max(host.clock, present_.at);
  if (present_.token > own_mask)
    return load(present_.token >> own_bits).step(host.rank, host.clock, present_.token & own_mask);
  host.room += present_.token;
  for (const Step& blocked : host.blocked) host.steps.push(blocked);
  host.blocked.clear();
}

void Hosts::Host::raise(Picoseconds visible_at, const abi::Event& event, Bytes bytes) {
  all->last_event_ = std::max(all->last_event_, visible_at);
  if (const auto* received = std::get_if<abi::Received>(&event)) {
    all->load(received->envelope.flags).hear(rank, visible_at, event, bytes.size());
  } else if (const auto* offered = std::get_if<abi::Offered>(&event)) {
    all->load(offered->envelope.flags).hear(rank, visible_at, event, bytes.size());
  } else if (const auto* done = std::get_if<abi::Done>(&event)) {
    all->load(done->cookie >> own_bits).hear(rank, visible_at, event, bytes.size());
  } else {
    all->plan(rank, visible_at, std::get<abi::Drained>(event).bytes);
  }
}

bool Hosts::Host::is_blank(std::uint64_t address) const { return all->load(address >> own_bits).is_blank(); }

bool Hosts::Host::read(std::uint64_t address, std::span<std::byte> into) {
  all->load(address >> own_bits).read(address & own_mask, into);
  return true;
}

bool Hosts::Host::write(std::uint64_t address, Bytes from) {
  all->load(address >> own_bits).write(address & own_mask, from);
  return true;
}

}  // namespace weir::traffic
