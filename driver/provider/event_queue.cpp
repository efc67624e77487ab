#include "driver/provider/event_queue.hpp"

#include "driver/provider/completion_queue.hpp"
#include "driver/provider/errors.hpp"

namespace weir::provider {
namespace {

ssize_t read_now(EventQueue& queue, std::uint32_t* kind, void* entry, std::size_t length,
                 std::uint64_t flags) {
  return queue.read(kind, entry, length, 0, flags);
}

// A join that fails says so by its return value, so there is never an error to read.
ssize_t read_error(fid_eq* /*queue*/, fi_eq_err_entry* /*entry*/, std::uint64_t /*flags*/) {
  return -FI_EAGAIN;
}

fi_ops_eq queue_ops{.size = sizeof(fi_ops_eq),
                    .read = entry<"fi_eq_read", read_now>,
                    .readerr = read_error,
                    .write = entry<"fi_eq_write", &EventQueue::write>,
                    .sread = entry<"fi_eq_sread", &EventQueue::read>,
                    .strerror = print_error};

}  // namespace

EventQueue::EventQueue(Fabric& fabric, const fi_eq_attr& attributes, void* context)
    : Object(FI_CLASS_EQ, context, close_only<EventQueue>), fabric_(fabric) {
  check_wait_object(attributes.wait_obj);
  ops = &queue_ops;
}

ssize_t EventQueue::write(std::uint32_t kind, const void* entry, std::size_t length,
                          std::uint64_t /*flags*/) {
  const Bytes bytes = Buffers(entry, length).front();
  events_.push_back({kind, {bytes.begin(), bytes.end()}});
  return static_cast<ssize_t>(length);
}

ssize_t EventQueue::read(std::uint32_t* kind, void* entry, std::size_t length, int timeout,
                         std::uint64_t flags) {
  const Buffers into(entry, length);
  if (fabric_->port) fabric_->port->wait_until([&] { return !events_.empty(); }, timeout);
  if (events_.empty()) return -FI_EAGAIN;
  const Event& event = events_.front();
  const std::size_t size = event.entry.size();
  if (length < size) return -FI_ETOOSMALL;
  if (kind != nullptr) *kind = event.kind;
  into.scatter(event.entry);
  if ((flags & FI_PEEK) == 0) events_.pop_front();
  return static_cast<ssize_t>(size);
}

}  // namespace weir::provider
