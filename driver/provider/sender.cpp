#include "driver/provider/sender.hpp"

#include "driver/provider/info.hpp"

namespace weir::provider {
namespace {

abi::Envelope envelope_of(const Outgoing& message) {
  const bool has_data = (message.flags & FI_REMOTE_CQ_DATA) != 0;
  const int flags =
      ((message.flags & FI_TAGGED) != 0 ? envelope_tagged : 0) | (has_data ? envelope_has_data : 0);
  return {message.tag, has_data ? message.data : 0, static_cast<std::uint8_t>(flags)};
}

void check_injectable(const Outgoing& message) {
  require(message.from.size() <= abi::max_inline_bytes, FI_EMSGSIZE,
          "the message is longer than inject_size");
}

}  // namespace

ssize_t Sender::inject(const Outgoing& message) {
  check_injectable(message);
  const abi::Send send{bindings_.addresses().rank_of(message.destination), envelope_of(message)};
  return port_.try_send(send, message.from) ? FI_SUCCESS : -FI_EAGAIN;
}

ssize_t Sender::send(const Outgoing& message) {
  require((message.flags & unsupported_flags) == 0, FI_EBADFLAGS, "a flag is not supported");
  const Completion completion{{message.context, FI_SEND | (message.flags & (FI_MSG | FI_TAGGED))}};

  // Only an offer tells its sender that the message has been received.
  const bool wants_receipt = (message.flags & (FI_DELIVERY_COMPLETE | FI_MATCH_COMPLETE)) != 0;
  if (wants_receipt || message.from.size() > abi::max_inline_bytes) {
    offer(message, completion);
    return FI_SUCCESS;
  }
  const ssize_t result = inject(message);
  if (result == FI_SUCCESS) bindings_.transmit.report(completion, message.flags);
  return result;
}

void Sender::offer(const Outgoing& message, const Completion& completion) {
  const std::size_t length = message.from.size();
  const bool frees_buffer = (message.flags & FI_INJECT) != 0;
  if (frees_buffer) check_injectable(message);
  require(length <= abi::max_length, FI_EMSGSIZE, "the message is longer than max_msg_size");

  abi::Offer offer{bindings_.addresses().rank_of(message.destination), envelope_of(message),
                   dma_address(message.from.front().data()), length};
  Transfer transfer{&bindings_.transmit, message.flags, completion};
  const bool in_one_piece = message.from.pieces().size() <= 1;
  if (frees_buffer || !in_one_piece) {
    transfer.staging = std::make_unique_for_overwrite<std::byte[]>(length);
    message.from.gather(transfer.staging.get());
    weir_rank_charge_copy(length, in_one_piece ? 1 : 0);
    offer.address = dma_address(transfer.staging.get());
  }
  port_.start(offer, std::move(transfer));
}

}  // namespace weir::provider
