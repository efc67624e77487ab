#include "rtl-sim/time/host_port.hpp"

#include <fmt/core.h>
#include <sys/uio.h>

namespace weir::sim {
namespace {

bool is_a_time(Picoseconds time) { return time >= Picoseconds{} && time <= abi::end_of_time; }

bool has_sound_times(const HostPort::Record& record) {
  if (const auto* wait = std::get_if<abi::Wait>(&record.value)) {
    if (wait->deadline != abi::never && !is_a_time(wait->deadline)) return false;
  }
  if (const auto* spin = std::get_if<abi::Spin>(&record.value)) {
    if (!is_a_time(spin->until)) return false;
  }
  return is_a_time(record.time);
}

}  // namespace

HostPort::HostPort(Rank rank, abi::Slot& slot, Wakeups& wakeups, const ProcessCheck& is_of_the_run,
                   std::function<void(Picoseconds)> on_event)
    : rank_(rank),
      slot_(slot),
      wakeups_(wakeups),
      is_of_the_run_(is_of_the_run),
      on_event_(std::move(on_event)),
      requests_(slot.commands),
      events_(slot.events) {}

void HostPort::raise(Picoseconds visible_at, const abi::Event& event, Bytes bytes) {
  if (!is_closed_ && (!backlog_.empty() || !push(visible_at, event, bytes))) {
    backlog_.push_back({visible_at, event, {bytes.begin(), bytes.end()}});
    slot_.has_backlog = true;
  }
  ++events_raised_;
  on_event_(visible_at);
}

bool HostPort::push(Picoseconds visible_at, const abi::Event& event, Bytes bytes) {
  if (!events_.push(visible_at, event, {&bytes, 1})) return false;
  events_written_ = slot_.events.written.load(std::memory_order_relaxed);
  return true;
}

bool HostPort::read(std::uint64_t address, std::span<std::byte> into) {
  return transfer(process_vm_readv, address, into);
}

bool HostPort::write(std::uint64_t address, Bytes from) {
  return transfer(process_vm_writev, address, {const_cast<std::byte*>(from.data()), from.size()});
}

template <class Call>
bool HostPort::transfer(Call call, std::uint64_t address, std::span<std::byte> local) {
  while (!local.empty()) {
    if (is_closed_) return false;
    // The number came from the rank, and must not lead the NIC into a stranger or the simulator itself.
    if (!is_pid_checked_ && !is_of_the_run_(pid_)) return false;
    is_pid_checked_ = true;
    const iovec here{local.data(), local.size()};
    const iovec there{reinterpret_cast<void*>(address), local.size()};
    const ssize_t moved = call(pid_, &here, 1, &there, 1, 0);
    if (moved < 0 && (errno == EPERM || errno == ENOSYS)) {
      throw RunError(rank_,
                     "has memory that the NIC model may not access: the system forbids process_vm_readv");
    }
    if (moved <= 0) return false;
    local = local.subspan(moved);
    address += moved;
  }
  return true;
}

std::optional<HostPort::Record> HostPort::take_request(std::vector<std::byte>& buffer) {
  if (requests_.is_empty()) return std::nullopt;
  if (pid_ == 0) pid_ = slot_.pid;
  std::optional<Record> record = requests_.front();
  if (!record || record->bytes.size() > abi::max_inline_bytes || !has_sound_times(*record)) {
    throw RunError(rank_, "has overwritten its NIC's command ring");
  }
  if (const auto* command = std::get_if<abi::Oversized>(&record->value)) {
    throw RunError(rank_, fmt::format("posted a command with {} inline bytes; the limit is {}",
                                      command->inline_bytes, abi::max_inline_bytes));
  }
  buffer.assign(record->bytes.begin(), record->bytes.end());
  record->bytes = buffer;
  requests_.pop();
  has_popped_ = true;
  return record;
}

void HostPort::exchange_room() {
  requests_.release();
  if (std::exchange(has_popped_, false)) commands_read_ = slot_.commands.read.load(std::memory_order_relaxed);
  if (slot_.wants_room && slot_.wants_room.exchange(false)) wakeups_.add(rank_);
  while (!backlog_.empty()) {
    const HeldEvent& held = backlog_.front();
    if (!push(held.visible_at, held.event, held.bytes)) return;
    backlog_.pop_front();
    if (backlog_.empty()) slot_.has_backlog = false;
  }
}

Picoseconds HostPort::clock() const {
  const Picoseconds time = slot_.account.clock;
  if (!is_a_time(time)) throw RunError(rank_, "has overwritten its clock");
  if (time == abi::end_of_time) throw RunError(rank_, "has reached the limit of simulated time, 53 days");
  return time;
}

void HostPort::answer() {
  slot_.answers = ++answers_;
  wakeups_.add(rank_);
}

void HostPort::audit(bool is_running, Picoseconds network_time) const {
  if (is_closed_) return;
  // A rank counts a wait after it has posted it.
  const bool is_wait_lost = is_running && awaits_answer() && !has_requests();
  const bool are_rings_sound =
      slot_.commands.read == commands_read_ && slot_.events.written == events_written_ &&
      events_written_ - slot_.events.read <= abi::Ring::capacity && slot_.has_backlog == !backlog_.empty();
  if (is_wait_lost || !are_rings_sound || slot_.answers != answers_ ||
      slot_.account.not_before.load() > std::max(not_before_, network_time) ||
      (pid_ != 0 && slot_.pid != pid_))
    throw RunError(rank_, has_scribbled);
}

// A rank that has taken all events of its ring has given their room back.
void HostPort::check(const abi::Wait& wait) const {
  if (!backlog_.empty() && wait.events_taken == events_raised_ - backlog_.size())
    throw RunError(rank_, has_scribbled);
}

void HostPort::close() {
  is_closed_ = true;
  backlog_.clear();
}

}  // namespace weir::sim
