// The many forms of fi_rma, each reduced to a read or a write.
#include "driver/provider/endpoint.hpp"

namespace weir::provider {
namespace {

using std::size_t;
using std::uint64_t;
using Operation = ssize_t (RemoteAccess::*)(const Access&);

template <Operation Start>
ssize_t with_message(Endpoint& endpoint, const fi_msg_rma* message, uint64_t flags) {
  require(message != nullptr, FI_EINVAL, "the message is null");
  require(message->rma_iov_count == 1 && message->rma_iov != nullptr, FI_EINVAL, "rma_iov_limit is 1");
  const Buffers local(message->msg_iov, message->iov_count);
  const fi_rma_iov& remote = *message->rma_iov;
  require(local.size() <= remote.len, FI_EINVAL, "the remote buffer is shorter than the local ones");
  return (endpoint.remote_access().*
          Start)({local, message->addr, remote.addr, remote.key, flags, message->context, message->data});
}

template <Operation Start>
ssize_t with_vector(Endpoint& endpoint, const iovec* vectors, void** /*descriptors*/, size_t count,
                    fi_addr_t peer, uint64_t position, uint64_t key, void* context) {
  return (endpoint.remote_access().*
          Start)({Buffers(vectors, count), peer, position, key, endpoint.transmit_flags(), context});
}

template <Operation Start, class Memory>
ssize_t with_buffer(Endpoint& endpoint, Memory* buffer, size_t length, void* /*descriptor*/, fi_addr_t peer,
                    uint64_t position, uint64_t key, void* context) {
  const iovec vector{const_cast<void*>(buffer), length};
  return with_vector<Start>(endpoint, &vector, nullptr, 1, peer, position, key, context);
}

ssize_t write_data(Endpoint& endpoint, const void* buffer, size_t length, void* /*descriptor*/, uint64_t data,
                   fi_addr_t peer, uint64_t position, uint64_t key, void* context) {
  const uint64_t flags = endpoint.transmit_flags() | FI_REMOTE_CQ_DATA;
  return endpoint.remote_access().write({Buffers(buffer, length), peer, position, key, flags, context, data});
}

template <uint64_t DataFlag>
ssize_t inject_data(Endpoint& endpoint, const void* buffer, size_t length, uint64_t data, fi_addr_t peer,
                    uint64_t position, uint64_t key) {
  return endpoint.remote_access().write(
      {Buffers(buffer, length), peer, position, key, FI_INJECT | silent_flag | DataFlag, nullptr, data});
}

ssize_t inject(Endpoint& endpoint, const void* buffer, size_t length, fi_addr_t peer, uint64_t position,
               uint64_t key) {
  return inject_data<0>(endpoint, buffer, length, 0, peer, position, key);
}

}  // namespace

fi_ops_rma rma_ops{.size = sizeof(fi_ops_rma),
                   .read = entry<"fi_read", &with_buffer<&RemoteAccess::read, void>>,
                   .readv = entry<"fi_readv", &with_vector<&RemoteAccess::read>>,
                   .readmsg = entry<"fi_readmsg", &with_message<&RemoteAccess::read>>,
                   .write = entry<"fi_write", &with_buffer<&RemoteAccess::write, const void>>,
                   .writev = entry<"fi_writev", &with_vector<&RemoteAccess::write>>,
                   .writemsg = entry<"fi_writemsg", &with_message<&RemoteAccess::write>>,
                   .inject = entry<"fi_inject_write", inject>,
                   .writedata = entry<"fi_writedata", write_data>,
                   .injectdata = entry<"fi_inject_writedata", &inject_data<FI_REMOTE_CQ_DATA>>};

}  // namespace weir::provider
