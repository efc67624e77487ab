#include "rtl-sim/nic/host_memory.hpp"

#include <algorithm>

namespace weir::sim {
namespace {

std::optional<Rank> peer_of(const abi::Command& command) {
  return std::visit(
      [](const auto& fields) -> std::optional<Rank> {
        if constexpr (requires { fields.peer; }) return fields.peer;
        return std::nullopt;
      },
      command);
}

// False if either buffer is not in its rank's memory.
bool copy(Host& from, std::uint64_t source, Host& to, std::uint64_t target, std::uint64_t length) {
  if (length == 0 || to.is_blank(target)) return true;
  static std::vector<std::byte> buffer(128 << 10);
  for (std::uint64_t offset = 0; offset < length; offset += buffer.size()) {
    const std::span piece(buffer.data(), std::min<std::uint64_t>(buffer.size(), length - offset));
    if (!from.read(source + offset, piece) || !to.write(target + offset, piece)) return false;
  }
  return true;
}

}  // namespace

HostMemory::HostMemory(const Surroundings& surroundings, Rank first_rank, std::span<Host* const> hosts)
    : surroundings_(surroundings), first_rank_(first_rank), members_(hosts.size()) {
  for (std::size_t index = 0; index < hosts.size(); ++index) members_[index].host = hosts[index];
}

bool HostMemory::takes(Rank rank, Picoseconds posted_at, const abi::Command& command, Bytes bytes) {
  const std::optional<Rank> peer = peer_of(command);
  if (!peer || !abi::share_memory(rank, *peer, surroundings_.network.ranks_per_host)) return false;
  const Cycle due = cycles_for(posted_at + surroundings_.lookahead, surroundings_.platform.switches.cycle);
  member(rank).commands.push(due, {posted_at, command, {bytes.begin(), bytes.end()}});
  next_command_ = std::min(next_command_, due);
  return true;
}

void HostMemory::raise(Rank rank, Picoseconds visible_at, const abi::Event& event, Bytes bytes) {
  const Cycle due = cycles_for(visible_at - surroundings_.lookahead, surroundings_.platform.switches.cycle);
  events_.emplace(due, Held{rank, event, {bytes.begin(), bytes.end()}});
}

Cycle HostMemory::next_work() const {
  return std::min(next_command_, events_.empty() ? never : events_.begin()->first);
}

void HostMemory::run(Cycle cycle) {
  if (next_command_ <= cycle) {
    next_command_ = never;
    for (Rank rank = first_rank_; rank < first_rank_ + members_.size(); ++rank) {
      TimedQueue<Posted>& commands = member(rank).commands;
      while (commands.next() <= cycle) execute(rank, commands.pop());
      next_command_ = std::min(next_command_, commands.next());
    }
  }
  const Picoseconds visible_at = cycle * surroundings_.platform.switches.cycle + surroundings_.lookahead;
  for (; !events_.empty() && events_.begin()->first <= cycle; events_.erase(events_.begin())) {
    const Held& held = events_.begin()->second;
    member(held.rank).host->raise(visible_at, held.event, held.bytes);
  }
}

// The receiver has paid for the copy of a long message before it posts the fetch.
void HostMemory::execute(Rank rank, const Posted& posted) {
  const Picoseconds seen_at = posted.at + surroundings_.platform.host.shared_latency;
  Member& self = member(rank);
  if (const auto* send = std::get_if<abi::Send>(&posted.command)) {
    raise(send->peer, seen_at, abi::Received{rank, send->envelope}, posted.bytes);
    if (const auto drained = self.ledger.drain(posted.bytes.size())) raise(rank, seen_at, *drained);
    if (send->receipt != 0) raise(rank, seen_at, done(send->receipt, false));
  } else if (const auto* write = std::get_if<abi::Write>(&posted.command)) {
    access(write->peer,
           {rank, write->to, abi::remote_write, write->has_data != 0, write->length, write->data},
           write->address, write->cookie, posted);
  } else if (const auto* read = std::get_if<abi::Read>(&posted.command)) {
    access(read->peer, {rank, read->from, abi::remote_read, false, read->length}, read->address, read->cookie,
           posted);
  } else if (const auto* offer = std::get_if<abi::Offer>(&posted.command)) {
    raise(offer->peer, seen_at, abi::Offered{rank, offer->envelope, self.ledger.open(*offer), offer->length});
  } else {
    const auto& fetch = std::get<abi::Fetch>(posted.command);
    Member& sender = member(fetch.peer);
    const abi::Offer offered = sender.ledger.close(fetch.peer, rank, fetch.offer, fetch.length);
    const bool faulted = !copy(*sender.host, offered.address, *self.host, fetch.address, fetch.length);
    raise(rank, seen_at, done(fetch.cookie, faulted));
    raise(fetch.peer, seen_at, done(offered.cookie, faulted));
  }
}

// A rank's copies follow each other. It has paid for that of inline bytes when it posted them.
void HostMemory::access(Rank target, const abi::Accessed& access, std::uint64_t address, abi::Cookie cookie,
                        const Posted& posted) {
  const auto& costs = surroundings_.platform.host;
  Member &self = member(access.peer), &other = member(target);
  const std::optional<Regions::Grant> grant = other.regions.admit(access);
  if (!grant)
    return raise(access.peer, posted.at + costs.shared_latency, abi::Done{cookie, abi::Status::denied});

  Picoseconds copied_at = posted.at;
  const bool writes = access.right == abi::remote_write;
  bool is_copied = false;
  if (writes && access.length <= abi::max_inline_bytes) {
    is_copied =
        access.length == 0 || other.host->write(grant->address, Bytes(posted.bytes).first(access.length));
  } else {
    is_copied = writes ? copy(*self.host, address, *other.host, grant->address, access.length)
                       : copy(*other.host, grant->address, *self.host, address, access.length);
    const std::chrono::duration<double> copying(is_copied ? access.length / costs.copy_bandwidth : 0);
    copied_at = std::max(posted.at, self.copies_until) + std::chrono::round<Picoseconds>(copying);
    self.copies_until = copied_at;
  }
  const Picoseconds seen_at = copied_at + costs.shared_latency;
  if (is_copied && grant->report) raise(target, seen_at, *grant->report);
  raise(access.peer, seen_at, done(cookie, !is_copied));
}

}  // namespace weir::sim
