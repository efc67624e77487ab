#include "driver/clock/recorder.hpp"

#include <sys/mman.h>

namespace weir::driver {

void Recorder::record(const abi::Gap& gap, abi::CallId id, KeeperLink& link) {
  if (!link.is_attached()) return record_early(gap, id);
  if (early_ != nullptr) send_early(link);
  if (has_ended_) return;
  abi::Journal& journal = link.slot().journal;
  std::byte* const start = journal.bursts.data();
  if (journal.bursts_used + abi::GapWriter::most_bytes > journal.bursts.size()) {
    link.attach_to_journal(abi::Recorded{}, {start, std::exchange(journal.bursts_used, 0)});
  }
  journal.bursts_used = writer_.write(gap, id, start + journal.bursts_used) - start;
}

// Not from the heap: an allocator may itself be reading a clock.
void Recorder::record_early(const abi::Gap& gap, abi::CallId id) {
  if (early_ == nullptr && !has_ended_) {
    void* memory = mmap(nullptr, most_early_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory != MAP_FAILED) early_ = static_cast<std::byte*>(memory);
  }
  has_ended_ = early_ == nullptr || early_used_ + abi::GapWriter::most_bytes > most_early_bytes;
  if (!has_ended_) early_used_ = writer_.write(gap, id, early_ + early_used_) - early_;
}

void Recorder::send_early(KeeperLink& link) {
  for (std::size_t sent = 0; sent < early_used_; sent += abi::max_inline_bytes) {
    link.attach_to_journal(abi::Recorded{},
                           {early_ + sent, std::min(early_used_ - sent, abi::max_inline_bytes)});
  }
  munmap(std::exchange(early_, nullptr), most_early_bytes);
}

}  // namespace weir::driver
