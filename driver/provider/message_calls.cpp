// The many forms of fi_msg and fi_tagged, each reduced to a send, an inject or a receive.
#include "driver/provider/endpoint.hpp"

namespace weir::provider {
namespace {

using std::size_t;
using std::uint64_t;

constexpr uint64_t with_kind(uint64_t flags, uint64_t kind) { return (flags & ~(FI_MSG | FI_TAGGED)) | kind; }

// ---- Tagged forms. With the kind FI_MSG and tag 0 they also serve untagged messages.

template <uint64_t Kind>
ssize_t receive_message(Endpoint& endpoint, const fi_msg_tagged* message, uint64_t flags) {
  require(message != nullptr, FI_EINVAL, "the message is null");
  const bool takes_data = (flags & (FI_PEEK | FI_DISCARD)) == 0;
  return endpoint.receive(takes_data ? Buffers(message->msg_iov, message->iov_count) : Buffers(),
                          message->addr, message->tag, message->ignore, message->context,
                          with_kind(flags, Kind));
}

template <uint64_t Kind>
ssize_t receive_vector(Endpoint& endpoint, const iovec* vectors, void** /*descriptors*/, size_t count,
                       fi_addr_t source, uint64_t tag, uint64_t ignore, void* context) {
  const uint64_t defaults = endpoint.receive_flags() & (FI_COMPLETION | (Kind == FI_MSG ? FI_MULTI_RECV : 0));
  return endpoint.receive({vectors, count}, source, tag, ignore, context, Kind | defaults);
}

template <uint64_t Kind>
ssize_t receive(Endpoint& endpoint, void* buffer, size_t length, void* /*descriptor*/, fi_addr_t source,
                uint64_t tag, uint64_t ignore, void* context) {
  // Programs post a null buffer of any length for a message that they know to be empty.
  const iovec vector{buffer, buffer != nullptr ? length : 0};
  return receive_vector<Kind>(endpoint, &vector, nullptr, 1, source, tag, ignore, context);
}

template <uint64_t Kind>
ssize_t send_message(Endpoint& endpoint, const fi_msg_tagged* message, uint64_t flags) {
  require(message != nullptr, FI_EINVAL, "the message is null");
  return endpoint.sender().send({Buffers(message->msg_iov, message->iov_count), message->addr,
                                 with_kind(flags, Kind), message->tag, message->data, message->context});
}

template <uint64_t Kind>
ssize_t send_vector(Endpoint& endpoint, const iovec* vectors, void** /*descriptors*/, size_t count,
                    fi_addr_t destination, uint64_t tag, void* context) {
  return endpoint.sender().send(
      {Buffers(vectors, count), destination, with_kind(endpoint.transmit_flags(), Kind), tag, 0, context});
}

template <uint64_t Kind, uint64_t DataFlag = FI_REMOTE_CQ_DATA>
ssize_t send_data(Endpoint& endpoint, const void* buffer, size_t length, void* /*descriptor*/, uint64_t data,
                  fi_addr_t destination, uint64_t tag, void* context) {
  const uint64_t flags = with_kind(endpoint.transmit_flags(), Kind) | DataFlag;
  return endpoint.sender().send({Buffers(buffer, length), destination, flags, tag, data, context});
}

template <uint64_t Kind>
ssize_t send(Endpoint& endpoint, const void* buffer, size_t length, void* descriptor, fi_addr_t destination,
             uint64_t tag, void* context) {
  return send_data<Kind, 0>(endpoint, buffer, length, descriptor, 0, destination, tag, context);
}

template <uint64_t Kind, uint64_t DataFlag = FI_REMOTE_CQ_DATA>
ssize_t inject_data(Endpoint& endpoint, const void* buffer, size_t length, uint64_t data,
                    fi_addr_t destination, uint64_t tag) {
  return endpoint.sender().inject({Buffers(buffer, length), destination, Kind | DataFlag, tag, data});
}

template <uint64_t Kind>
ssize_t inject(Endpoint& endpoint, const void* buffer, size_t length, fi_addr_t destination, uint64_t tag) {
  return inject_data<Kind, 0>(endpoint, buffer, length, 0, destination, tag);
}

// ---- Untagged forms.

template <auto Tagged>
ssize_t untagged_message(Endpoint& endpoint, const fi_msg* message, uint64_t flags) {
  require(message != nullptr, FI_EINVAL, "the message is null");
  const fi_msg_tagged tagged{.msg_iov = message->msg_iov,
                             .iov_count = message->iov_count,
                             .addr = message->addr,
                             .context = message->context,
                             .data = message->data};
  return Tagged(endpoint, &tagged, flags);
}

ssize_t receive_untagged(Endpoint& endpoint, void* buffer, size_t length, void* descriptor, fi_addr_t source,
                         void* context) {
  return receive<FI_MSG>(endpoint, buffer, length, descriptor, source, 0, 0, context);
}

ssize_t receive_untagged_vector(Endpoint& endpoint, const iovec* vectors, void** descriptors, size_t count,
                                fi_addr_t source, void* context) {
  return receive_vector<FI_MSG>(endpoint, vectors, descriptors, count, source, 0, 0, context);
}

ssize_t send_untagged(Endpoint& endpoint, const void* buffer, size_t length, void* descriptor,
                      fi_addr_t destination, void* context) {
  return send<FI_MSG>(endpoint, buffer, length, descriptor, destination, 0, context);
}

ssize_t send_untagged_vector(Endpoint& endpoint, const iovec* vectors, void** descriptors, size_t count,
                             fi_addr_t destination, void* context) {
  return send_vector<FI_MSG>(endpoint, vectors, descriptors, count, destination, 0, context);
}

ssize_t send_untagged_data(Endpoint& endpoint, const void* buffer, size_t length, void* descriptor,
                           uint64_t data, fi_addr_t destination, void* context) {
  return send_data<FI_MSG>(endpoint, buffer, length, descriptor, data, destination, 0, context);
}

ssize_t inject_untagged(Endpoint& endpoint, const void* buffer, size_t length, fi_addr_t destination) {
  return inject<FI_MSG>(endpoint, buffer, length, destination, 0);
}

ssize_t inject_untagged_data(Endpoint& endpoint, const void* buffer, size_t length, uint64_t data,
                             fi_addr_t destination) {
  return inject_data<FI_MSG>(endpoint, buffer, length, data, destination, 0);
}

}  // namespace

fi_ops_msg message_ops{.size = sizeof(fi_ops_msg),
                       .recv = entry<"fi_recv", receive_untagged>,
                       .recvv = entry<"fi_recvv", receive_untagged_vector>,
                       .recvmsg = entry<"fi_recvmsg", &untagged_message<&receive_message<FI_MSG>>>,
                       .send = entry<"fi_send", send_untagged>,
                       .sendv = entry<"fi_sendv", send_untagged_vector>,
                       .sendmsg = entry<"fi_sendmsg", &untagged_message<&send_message<FI_MSG>>>,
                       .inject = entry<"fi_inject", inject_untagged>,
                       .senddata = entry<"fi_senddata", send_untagged_data>,
                       .injectdata = entry<"fi_injectdata", inject_untagged_data>};

fi_ops_tagged tagged_ops{.size = sizeof(fi_ops_tagged),
                         .recv = entry<"fi_trecv", &receive<FI_TAGGED>>,
                         .recvv = entry<"fi_trecvv", &receive_vector<FI_TAGGED>>,
                         .recvmsg = entry<"fi_trecvmsg", &receive_message<FI_TAGGED>>,
                         .send = entry<"fi_tsend", &send<FI_TAGGED>>,
                         .sendv = entry<"fi_tsendv", &send_vector<FI_TAGGED>>,
                         .sendmsg = entry<"fi_tsendmsg", &send_message<FI_TAGGED>>,
                         .inject = entry<"fi_tinject", &inject<FI_TAGGED>>,
                         .senddata = entry<"fi_tsenddata", &send_data<FI_TAGGED>>,
                         .injectdata = entry<"fi_tinjectdata", &inject_data<FI_TAGGED>>};

}  // namespace weir::provider
