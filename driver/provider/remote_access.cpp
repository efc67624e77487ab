#include "driver/provider/remote_access.hpp"

#include "driver/provider/info.hpp"

namespace weir::provider {

std::pair<Rank, abi::Remote> RemoteAccess::place_of(const Access& access) const {
  require((access.flags & unsupported_flags) == 0, FI_EBADFLAGS, "a flag is not supported");
  require(access.local.size() <= abi::max_length, FI_EMSGSIZE, "the transfer is longer than max_msg_size");
  const Name peer = bindings_.addresses().name_at(access.peer);
  return {rank_in(peer),
          {access.key, access.position, static_cast<std::uint8_t>(endpoint_in(peer)), bindings_.endpoint}};
}

ssize_t RemoteAccess::write(const Access& access) {
  const auto [peer, place] = place_of(access);
  const std::size_t length = access.local.size();
  const bool has_data = (access.flags & FI_REMOTE_CQ_DATA) != 0;
  abi::Write write{peer, place, 0, length, has_data, has_data ? access.data : 0};
  Transfer transfer{&bindings_.transmit, access.flags, {{access.context, FI_RMA | FI_WRITE}}};

  if (length > abi::max_inline_bytes) {
    require((access.flags & FI_INJECT) == 0, FI_EMSGSIZE, "the transfer is longer than inject_size");
    write.address = transfer.read_from(access.local);
    port_.start(write, std::move(transfer));
    return FI_SUCCESS;
  }
  const std::uint64_t cost = abi::send_queue_cost(length);
  if (unconfirmed_ + cost > abi::send_queue_bytes) return port_.refuse();
  unconfirmed_ += cost;
  transfer.watcher = this;
  transfer.subject = cost;
  port_.start(write, std::move(transfer), access.local);
  return FI_SUCCESS;
}

void RemoteAccess::finished(std::uint64_t cost, const abi::Done& /*done*/) {
  unconfirmed_ -= cost;
  port_.note_room();
}

ssize_t RemoteAccess::read(const Access& access) {
  const auto [peer, place] = place_of(access);
  const std::size_t length = access.local.size();
  Transfer transfer{&bindings_.transmit, access.flags, {{access.context, FI_RMA | FI_READ, length}}};
  const std::uint64_t address = transfer.write_to(access.local);
  port_.start(abi::Read{peer, place, address, length}, std::move(transfer));
  return FI_SUCCESS;
}

void RemoteAccess::hear(const abi::Accessed& access, const Exposure::Region* region) const {
  const bool writes = access.right == abi::remote_write;
  Completion completion{
      {.flags = FI_RMA | (writes ? FI_REMOTE_WRITE : FI_REMOTE_READ), .len = access.length}};
  bindings_.receive.count(completion);
  if (writes && region != nullptr && region->writes != nullptr) ++region->writes->successes;
  if (!access.has_data || bindings_.receive.queue == nullptr) return;
  completion.entry.flags |= FI_REMOTE_CQ_DATA;
  completion.entry.data = access.data;
  completion.source = bindings_.addresses().address_of(name_of(access.peer, access.place.own_endpoint));
  bindings_.receive.queue->push(completion);
}

}  // namespace weir::provider
