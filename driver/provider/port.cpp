#include "driver/provider/port.hpp"

#include <tuple>

#include "driver/provider/errors.hpp"

namespace weir::provider {
namespace {

Picoseconds now() { return Picoseconds(weir_rank_now()); }

}  // namespace

std::uint64_t Transfer::read_from(const Buffers& source, bool copies) {
  const bool in_one_piece = source.pieces().size() <= 1;
  if (in_one_piece && !copies) return dma_address(source.front().data());
  staging = std::make_unique_for_overwrite<std::byte[]>(source.size());
  source.gather(staging.get());
  weir_rank_charge_copy(source.size(), in_one_piece ? 1 : 0);
  return dma_address(staging.get());
}

std::uint64_t Transfer::write_to(const Buffers& target) {
  if (completion.entry.len <= target.front().size()) return dma_address(target.front().data());
  into = target;
  staging = std::make_unique_for_overwrite<std::byte[]>(completion.entry.len);
  return dma_address(staging.get());
}

std::shared_ptr<Port> Port::open() {
  static auto& shared = *new std::weak_ptr<Port>;  // never destroyed: a fabric may be opened at exit
  std::shared_ptr<Port> port = shared.lock();
  if (driver::QueuePair* const nic = port ? nullptr : driver::QueuePair::open())
    shared = port = std::make_shared<Port>(*nic);
  return port;
}

// The NIC cannot abandon a transfer, so the memory that one uses must outlive the port.
Port::~Port() {
  for (auto& item : transfers_) std::ignore = item.second.staging.release();
}

std::uint8_t Port::attach(Inbox& inbox, unsigned wanted) {
  Place* const place = wanted != 0 ? &places_.at(wanted) : std::ranges::find(places_, nullptr, &Place::inbox);
  require(place != places_.end(), FI_ENOSPC, "a process can have only ep_cnt endpoints at a time");
  require(place->inbox == nullptr, FI_EADDRINUSE, "another endpoint has the name in src_addr");
  place->inbox = &inbox;
  for (const auto& [arrival, bytes] : std::exchange(place->early, {})) inbox.arrive(arrival, bytes);
  return place - places_.begin();
}

void Port::detach(std::uint8_t endpoint, const Direction& transmit, const Direction& receive) {
  places_[endpoint].inbox = nullptr;
  for (auto& item : transfers_) {
    Transfer& transfer = item.second;
    if (transfer.direction == &transmit || transfer.direction == &receive) transfer.direction = nullptr;
  }
}

bool Port::try_send(const abi::Send& send, const Buffers& from) {
  const bool posted = nic_.post(send, from.pieces());
  if (!posted) refuse();
  return posted;
}

bool Port::try_send(abi::Send send, const Buffers& from, Transfer&& until_receipt) {
  send.receipt = next_cookie();
  const bool posted = try_send(send, from);
  if (posted) transfers_.emplace(send.receipt, std::move(until_receipt));
  return posted;
}

void Port::post(const abi::Command& command, const Buffers& bytes) {
  require(nic_.post(command, bytes.pieces()), FI_EIO, "the NIC refused a command");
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
  deliver(received.peer, {0, received.envelope, bytes.size()}, bytes);
}

void Port::handle(const abi::Offered& offered, Bytes /*bytes*/) {
  deliver(offered.peer, {0, offered.envelope, offered.length, offered.offer}, {});
}

void Port::deliver(Rank peer, Arrival arrival, Bytes bytes) {
  arrival.source = name_of(peer, arrival.envelope.flags >> source_shift);
  Place& place = places_[(arrival.envelope.flags >> destination_shift) % abi::max_endpoints];
  if (place.inbox != nullptr) return place.inbox->arrive(arrival, bytes);
  place.early.emplace_back(arrival, std::vector(bytes.begin(), bytes.end()));
}

void Port::handle(const abi::Accessed& access, Bytes /*bytes*/) {
  if (Inbox* const inbox = places_.at(access.place.endpoint).inbox) inbox->hear(access);
}

void Port::handle(const abi::Done& done, Bytes bytes) {
  const auto node = transfers_.extract(done.cookie);
  if (node.empty() || node.mapped().direction == nullptr) return;
  Transfer& transfer = node.mapped();
  if (done.status != abi::Status::ok) {
    transfer.completion.error = error_of(done.status);
  } else if (transfer.staging && transfer.into.size() > 0) {
    transfer.into.scatter({transfer.staging.get(), transfer.completion.entry.len});
    weir_rank_charge_copy(transfer.completion.entry.len, 0);
  } else {
    transfer.into.scatter(bytes);
  }
  if (transfer.is_reported) transfer.direction->report(transfer.completion, transfer.flags);
  if (transfer.watcher != nullptr) transfer.watcher->finished(transfer.subject, done);
}

void Port::handle(const abi::Drained& /*drained*/, Bytes /*bytes*/) { note_room(); }

}  // namespace weir::provider
