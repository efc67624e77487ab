#include "driver/provider/port.hpp"

#include <tuple>

#include "driver/provider/errors.hpp"

namespace weir::provider {
namespace {

Picoseconds now() { return Picoseconds(weir_rank_now()); }

}  // namespace

// The NIC cannot abandon a transfer, so the memory that one uses must outlive the endpoint.
Port::~Port() {
  for (auto& item : transfers_) std::ignore = item.second.staging.release();
}

bool Port::try_send(const abi::Send& send, const Buffers& from) {
  const bool posted = nic_.post(send, from.pieces());
  if (!posted) refused_ = true;
  return posted;
}

void Port::post(const abi::Command& command, Bytes bytes) {
  require(nic_.post(command, {&bytes, bytes.empty() ? 0U : 1U}), FI_EIO, "the NIC refused a command");
}

// Unique in the process: a Done may arrive for an endpoint that has been closed.
abi::Cookie Port::next_cookie() {
  static abi::Cookie last = no_cookie;
  return ++last;
}

std::optional<Picoseconds> Port::deadline_after(int milliseconds) {
  if (milliseconds < 0) return std::nullopt;
  return now() + std::chrono::milliseconds(milliseconds);
}

bool Port::wait(std::optional<Picoseconds> deadline) {
  if (!deadline) return handle(nic_.wait());
  const Picoseconds left = *deadline - now();
  return left > Picoseconds::zero() && handle(nic_.wait(left));
}

bool Port::handle(const std::optional<driver::Delivery>& delivery) {
  if (delivery) std::visit([&](const auto& event) { handle(event, delivery->bytes); }, delivery->event);
  return delivery.has_value();
}

void Port::handle(const abi::Received& received, Bytes bytes) {
  inbox_.arrive({received.peer, received.envelope, bytes.size()}, bytes);
}

void Port::handle(const abi::Offered& offered, Bytes /*bytes*/) {
  inbox_.arrive({offered.peer, offered.envelope, offered.length, offered.offer}, {});
}

void Port::handle(const abi::Done& done, Bytes bytes) {
  const auto node = transfers_.extract(done.cookie);
  if (node.empty()) return;
  Transfer& transfer = node.mapped();
  if (done.status != abi::Status::ok) {
    transfer.completion.error = error_of(done.status);
  } else if (transfer.staging && transfer.into.size() > 0) {
    transfer.into.scatter({transfer.staging.get(), transfer.completion.entry.len});
    weir_rank_charge_copy(transfer.completion.entry.len, 0);
  } else {
    transfer.into.scatter(bytes);
  }
  transfer.direction->report(transfer.completion, transfer.flags);
  if (transfer.watcher != nullptr) transfer.watcher->finished(transfer.subject, done);
}

void Port::handle(const abi::Drained& /*drained*/, Bytes /*bytes*/) {
  if (std::exchange(refused_, false)) room_notice_ = true;
}

}  // namespace weir::provider
