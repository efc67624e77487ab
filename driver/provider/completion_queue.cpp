#include "driver/provider/completion_queue.hpp"

#include "driver/provider/errors.hpp"

namespace weir::provider {
namespace {

std::size_t entry_bytes(fi_cq_format format) {
  switch (format) {
    case FI_CQ_FORMAT_UNSPEC:
    case FI_CQ_FORMAT_CONTEXT:
      return sizeof(fi_cq_entry);
    case FI_CQ_FORMAT_MSG:
      return sizeof(fi_cq_msg_entry);
    case FI_CQ_FORMAT_DATA:
      return sizeof(fi_cq_data_entry);
    case FI_CQ_FORMAT_TAGGED:
      return sizeof(fi_cq_tagged_entry);
  }
  throw Failure{FI_EINVAL, "the format is unknown"};
}

ssize_t read_entries(CompletionQueue& queue, void* entries, std::size_t count) {
  return queue.read(entries, count, nullptr);
}

ssize_t wait_for_entries(CompletionQueue& queue, void* entries, std::size_t count, const void* condition,
                         int timeout) {
  return queue.wait_and_read(entries, count, nullptr, condition, timeout);
}

fi_ops_cq queue_ops{.size = sizeof(fi_ops_cq),
                    .read = entry<"fi_cq_read", read_entries>,
                    .readfrom = entry<"fi_cq_readfrom", &CompletionQueue::read>,
                    .readerr = entry<"fi_cq_readerr", &CompletionQueue::read_error>,
                    .sread = entry<"fi_cq_sread", wait_for_entries>,
                    .sreadfrom = entry<"fi_cq_sreadfrom", &CompletionQueue::wait_and_read>,
                    .signal = entry<"fi_cq_signal", &CompletionQueue::signal>,
                    .strerror = print_error};

}  // namespace

CompletionQueue::CompletionQueue(Domain& domain, fi_cq_attr& attributes, void* context)
    : Object(FI_CLASS_CQ, context, close_only<CompletionQueue>),
      domain_(domain),
      entry_bytes_(entry_bytes(attributes.format)) {
  check_wait_object(attributes.wait_obj);
  if (attributes.format == FI_CQ_FORMAT_UNSPEC) attributes.format = FI_CQ_FORMAT_CONTEXT;
  ops = &queue_ops;
}

ssize_t CompletionQueue::read(void* entries, std::size_t count, fi_addr_t* sources) {
  // A count of 0 asks for progress alone, which completions that nobody reads must not hold up.
  if (Port* const port = domain_->port()) port->poll_until([&] { return count > 0 && !completions.empty(); });
  return take(entries, count, sources);
}

ssize_t CompletionQueue::wait_and_read(void* entries, std::size_t count, fi_addr_t* sources,
                                       const void* /*condition*/, int timeout) {
  if (Port* const port = domain_->port(); port != nullptr && !std::exchange(is_signalled_, false))
    port->wait_until([&] { return !completions.empty() || port->take_room_notice(); }, timeout);
  return take(entries, count, sources);
}

int CompletionQueue::signal() {
  is_signalled_ = true;
  return FI_SUCCESS;
}

ssize_t CompletionQueue::take(void* entries, std::size_t count, fi_addr_t* sources) {
  require(entries != nullptr || count == 0, FI_EINVAL, "the buffer is null");
  if (completions.empty()) return -FI_EAGAIN;
  if (completions.front().error != 0) return -FI_EAVAIL;
  std::size_t taken = 0;
  for (; taken < count && !completions.empty() && completions.front().error == 0; ++taken) {
    std::memcpy(static_cast<std::byte*>(entries) + taken * entry_bytes_, &completions.front().entry,
                entry_bytes_);
    if (sources != nullptr) sources[taken] = completions.front().source;
    completions.pop();
  }
  return static_cast<ssize_t>(taken);
}

// Field by field: the caller's struct may be that of a later version, and err_data may be the caller's own.
ssize_t CompletionQueue::read_error(fi_cq_err_entry* entry, std::uint64_t /*flags*/) {
  require(entry != nullptr, FI_EINVAL, "the buffer is null");
  if (completions.empty() || completions.front().error == 0) return -FI_EAGAIN;
  const Completion& failed = completions.front();
  static_assert(offsetof(fi_cq_err_entry, olen) == sizeof failed.entry);
  std::memcpy(entry, &failed.entry, sizeof failed.entry);
  entry->olen = failed.overflow;
  entry->err = entry->prov_errno = failed.error;
  if (std::exchange(entry->err_data_size, 0) == 0) entry->err_data = nullptr;
  completions.pop();
  return 1;
}

}  // namespace weir::provider
