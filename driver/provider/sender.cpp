#include "driver/provider/sender.hpp"

#include "driver/provider/info.hpp"

namespace weir::provider {
namespace {

// The levels of completion that wait for the peer.
constexpr std::uint64_t receipt_flags = FI_TRANSMIT_COMPLETE | FI_DELIVERY_COMPLETE | FI_MATCH_COMPLETE;

Completion completion_of(const Outgoing& message) {
  return {{message.context, FI_SEND | (message.flags & (FI_MSG | FI_TAGGED))}};
}

void check_injectable(const Outgoing& message) {
  require(message.from.size() <= abi::max_inline_bytes, FI_EMSGSIZE,
          "the message is longer than inject_size");
}

}  // namespace

abi::Send Sender::heading_of(const Outgoing& message) const {
  const Name peer = bindings_.addresses().name_at(message.destination);
  const bool has_data = (message.flags & FI_REMOTE_CQ_DATA) != 0;
  const unsigned flags = ((message.flags & FI_TAGGED) != 0 ? envelope_tagged : 0) |
                         (has_data ? envelope_has_data : 0) | endpoint_in(peer) << destination_shift |
                         bindings_.endpoint << source_shift;
  return {rank_in(peer), {message.tag, has_data ? message.data : 0, static_cast<std::uint8_t>(flags)}};
}

ssize_t Sender::inject(const Outgoing& message) {
  check_injectable(message);
  if (!port_.try_send(heading_of(message), message.from)) return -FI_EAGAIN;
  bindings_.transmit.count(completion_of(message));
  return FI_SUCCESS;
}

ssize_t Sender::send(const Outgoing& message) {
  require((message.flags & unsupported_flags) == 0, FI_EBADFLAGS, "a flag is not supported");
  const Completion completion = completion_of(message);

  // Only an offer tells its sender that a receive has matched.
  if ((message.flags & FI_MATCH_COMPLETE) != 0 || message.from.size() > abi::max_inline_bytes) {
    offer(message, {&bindings_.transmit, message.flags, completion});
    return FI_SUCCESS;
  }
  if ((message.flags & receipt_flags) != 0) {
    const bool is_sent =
        port_.try_send(heading_of(message), message.from, {&bindings_.transmit, message.flags, completion});
    return is_sent ? FI_SUCCESS : -FI_EAGAIN;
  }
  const ssize_t result = inject(message);
  if (result == FI_SUCCESS) bindings_.transmit.enter(completion, message.flags);
  return result;
}

void Sender::offer(const Outgoing& message, Transfer&& transfer) {
  const bool frees_buffer = (message.flags & FI_INJECT) != 0;
  if (frees_buffer) check_injectable(message);
  require(message.from.size() <= abi::max_length, FI_EMSGSIZE, "the message is longer than max_msg_size");

  const abi::Send heading = heading_of(message);
  abi::Offer offer{heading.peer, heading.envelope, transfer.read_from(message.from, frees_buffer),
                   message.from.size()};
  offer.wants_receipt = (message.flags & receipt_flags) != 0 ? 1 : 0;
  port_.start(offer, std::move(transfer));
}

}  // namespace weir::provider
