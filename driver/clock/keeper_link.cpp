#include "driver/clock/keeper_link.hpp"

#include <linux/futex.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "driver/clock/real.hpp"
#include "driver/clock/run_protocol.hpp"

namespace weir::driver {
namespace {

template <class Part>
Part* map(int memory, std::size_t offset) {
  void* start = mmap(nullptr, sizeof(Part), PROT_READ | PROT_WRITE, MAP_SHARED, memory, offset);
  return start == MAP_FAILED ? nullptr : static_cast<Part*>(start);
}

bool is_gone(pid_t process) { return kill(process, 0) != 0 && errno == ESRCH; }

// A script may run several programs that look at the NIC, one after another, but only one that uses it.
bool claim(abi::Slot& slot) {
  pid_t holder = slot.pid.load();
  const bool is_free = holder == 0 || (slot.commands.written == 0 && (holder == getpid() || is_gone(holder)));
  return is_free && slot.pid.compare_exchange_strong(holder, getpid());
}

// The program's errno must not change because it read a clock.
class KeptErrno {
 public:
  ~KeptErrno() { errno = value_; }

 private:
  int value_ = errno;
};

// The answer to an inquiry, and the part of it that has yet to be handed over.
constinit std::array<char, 64 << 10> answer{};
constinit std::string_view pages_left;

}  // namespace

bool KeeperLink::find() {
  const KeptErrno kept;
  const char* memory = std::getenv(abi::channel_variable);
  const char* rank = std::getenv(abi::rank_variable);
  if (memory == nullptr || rank == nullptr) return false;
  memory_ = std::atoi(memory);
  rank_ = std::atoi(rank);

  // A parent may have closed the descriptor, and its number may now be some other file's.
  const int seals = fcntl(memory_, F_GET_SEALS);
  if (seals < 0 || (seals & abi::channel_seals) != abi::channel_seals) return false;
  if (lseek(memory_, 0, SEEK_END) < static_cast<off_t>(abi::slot_offset(rank_ + 1))) return false;
  header_ = map<abi::Header>(memory_, 0);
  if (header_ == nullptr || header_->settings.magic != abi::channel_magic) return false;
  settings_ = header_->settings;
  if (const char* stop = std::getenv(stop_variable)) stop_ = Picoseconds(std::atoll(stop));
  if (settings().version == abi::channel_version) return true;
  std::fputs("weir: this libweir-driver.so is of another version than the weir that started it\n", stderr);
  return false;
}

bool KeeperLink::attach() {
  auto* slot = map<abi::Slot>(memory_, abi::slot_offset(rank_));
  if (slot == nullptr) {
    std::fprintf(stderr, "weir: rank %u cannot map its NIC: %s\n", rank_, std::strerror(errno));
    return false;
  }
  if (!claim(*slot)) {
    std::fprintf(stderr,
                 "weir: rank %u is already process %d; a rank runs only one program that communicates\n",
                 rank_, slot->pid.load());
    munmap(slot, sizeof *slot);
    return false;
  }
  slot_ = slot;
  commands_ = abi::RingWriter<abi::Request>(slot->commands);
  if (settings().keeps_journal) attachments_ = abi::RingWriter<abi::Attachment>(slot->journal.attachments);
  is_wrapped_ = getppid() != settings().launcher;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  return true;
}

void KeeperLink::send(Picoseconds now, const abi::Request& request, std::span<const Bytes> pieces) {
  while (true) {
    const std::uint32_t seen = futex().load(std::memory_order_acquire);
    if (commands_.push(now, request, pieces)) return;
    slot_->wants_room = true;
    ring_doorbell();
    if (slot_->inquiry.load() == abi::Inquiry::asked) answer_inquiry("a post to the NIC");
    sleep(seen);
  }
}

void KeeperLink::send_and_wait(Picoseconds now, const abi::Request& request, const char* call) {
  send(now, request);
  const std::uint64_t ticket = ++waits_;
  slot_->waits = ticket;
  if (release_holder(*header_, *slot_) || slot_->has_backlog) ring_doorbell();
  while (true) {
    const std::uint32_t seen = futex().load();
    if (slot_->answers.load() >= ticket) return;
    if (slot_->inquiry.load() == abi::Inquiry::asked) answer_inquiry(call);
    sleep(seen);
  }
}

void KeeperLink::stop_for_good(const char* activity, bool is_in_call) {
  release_holder(*header_, *slot_);
  ring_doorbell();
  while (true) {
    const std::uint32_t seen = futex().load();
    if (slot_->inquiry.load() == abi::Inquiry::asked) answer_inquiry(activity, is_in_call);
    sleep(seen);
  }
}

void KeeperLink::report_scribble() const {
  const char* socket = std::getenv("PMI_FD");
  if (socket == nullptr || dprintf(std::atoi(socket), "%s", overwrote_its_slot.request) < 0)
    std::fprintf(stderr, "weir: rank %u has overwritten its NIC's memory\n", rank_);
  _exit(1);
}

void KeeperLink::attach_to_journal(const abi::Attachment& kind, Bytes bytes) {
  for (unsigned tries = 0; !attachments_.push({}, kind, {&bytes, 1});) await_journal(++tries);
}

// The launcher takes the flag down and then empties the rings, so by the second time it has made room.
void KeeperLink::await_journal(unsigned tries) {
  constexpr unsigned most_tries = 3;
  if (tries > most_tries) report_scribble();
  slot_->journal.wants_room = true;
  header_->is_a_journal_full = true;
  ring_doorbell();
  for (std::uint32_t seen = futex().load(); slot_->journal.wants_room; seen = futex().load()) sleep(seen);
}

Bytes KeeperLink::map_recording() const {
  const KeptErrno kept;
  const std::size_t first = header_->recordings[rank_], end = header_->recordings[rank_ + 1];
  const std::size_t before = first % abi::channel_alignment;
  void* start = mmap(nullptr, end - first + before, PROT_READ, MAP_SHARED, memory_, first - before);
  return start == MAP_FAILED ? Bytes() : Bytes(static_cast<std::byte*>(start) + before, end - first);
}

void KeeperLink::ring_doorbell() {
  const KeptErrno kept;
  ++yields_;
  eventfd_write(settings().doorbell, 1);
}

// The death signal reaches only one generation, so a process behind wrappers looks for the launcher itself.
void KeeperLink::sleep(std::uint32_t wakeups_seen) {
  const KeptErrno kept;
  timespec patience{};
  if (is_wrapped_) WEIR_REAL(clock_gettime)(CLOCK_MONOTONIC, &patience);
  ++patience.tv_sec;
  ++yields_;
  const long result = WEIR_REAL(syscall)(SYS_futex, &futex(), FUTEX_WAIT_BITSET, wakeups_seen,
                                         is_wrapped_ ? &patience : nullptr, nullptr, abi::futex_bit(rank_));
  if (result != 0 && errno == ETIMEDOUT && is_gone(settings().launcher)) raise(SIGKILL);
}

// The first line says what the rank waits for. The launcher asks again after a page that is full.
void KeeperLink::answer_inquiry(const char* call, bool is_in_call) {
  if (pages_left.data() == nullptr) {
    const std::size_t room = std::min<std::size_t>(std::strlen(call), answer.size() / 2);
    char* start = answer.data() + room;
    *start = 0;
    if (describe_ != nullptr) describe_(start, answer.size() - room);
    if (!is_in_call) start += std::strcspn(start, "\n");
    if (*start == 0 || *start == '\n' || *start == ',') std::memcpy(start -= room, call, room);
    pages_left = start;
    std::fflush(stdout);  // the process is about to be killed
  }
  auto& page = slot_->description;
  page.assign(pages_left);
  const bool is_full = pages_left.size() + 1 >= page.characters.size();
  pages_left = is_full ? pages_left.substr(page.characters.size() - 1) : std::string_view();
  slot_->inquiry = abi::Inquiry::answered;
}

}  // namespace weir::driver
