#include "driver/provider/memory_region.hpp"

#include "driver/provider/event_queue.hpp"

namespace weir::provider {
namespace {

fi_ops object_ops{.size = sizeof(fi_ops),
                  .close = entry<"fi_close", &close_object<MemoryRegion>>,
                  .bind = entry<"fi_mr_bind", &MemoryRegion::bind>,
                  .control = entry<"fi_control", &MemoryRegion::control>,
                  .ops_open = unsupported};

int register_described(Domain& domain, const fi_mr_attr* attributes, std::uint64_t flags, fid_mr** opened) {
  require(attributes != nullptr, FI_EINVAL, "the attributes are null");
  require((flags & ~FI_RMA_EVENT) == 0, FI_EBADFLAGS, "FI_RMA_EVENT is the only supported flag");
  open_object<MemoryRegion>(domain, attributes, opened, attributes->context);
  if (domain.announces_regions) {
    const fi_eq_entry event{&(*opened)->fid, attributes->context};
    domain.events->write(FI_MR_COMPLETE, &event, sizeof event, 0);
  }
  return FI_SUCCESS;
}

int register_vector(Domain& domain, const iovec* vectors, std::size_t count, std::uint64_t access,
                    std::uint64_t offset, std::uint64_t key, std::uint64_t flags, fid_mr** opened,
                    void* context) {
  const fi_mr_attr attributes{vectors, count, access, offset, key, context};
  return register_described(domain, &attributes, flags, opened);
}

int register_memory(Domain& domain, const void* memory, std::size_t length, std::uint64_t access,
                    std::uint64_t offset, std::uint64_t key, std::uint64_t flags, fid_mr** opened,
                    void* context) {
  const iovec vector{const_cast<void*>(memory), length};
  return register_vector(domain, &vector, 1, access, offset, key, flags, opened, context);
}

}  // namespace

fi_ops_mr registration_ops{.size = sizeof(fi_ops_mr),
                           .reg = entry<"fi_mr_reg", register_memory>,
                           .regv = entry<"fi_mr_regv", register_vector>,
                           .regattr = entry<"fi_mr_regattr", register_described>};

MemoryRegion::MemoryRegion(Domain& domain, const fi_mr_attr& attributes, void* context)
    : Object(FI_CLASS_MR, context, object_ops), domain_(domain) {
  require(attributes.offset == 0, FI_EINVAL, "the offset must be 0");
  key = domain.chooses_keys() ? domain.exposure.unused_key() : attributes.requested_key;
  region_.rights = rights_in(attributes.access);
  if (region_.rights == 0) return;

  require(attributes.iov_count == 1 && attributes.mr_iov != nullptr, FI_EINVAL,
          "a region for remote access is one buffer");
  require(key != FI_KEY_NOTAVAIL, FI_EKEYREJECTED, "FI_KEY_NOTAVAIL is no key");
  require(domain.exposure.find(key) == nullptr, FI_ENOKEY, "another region of the domain has this key");
  region_.address = dma_address(attributes.mr_iov->iov_base);
  region_.length = attributes.mr_iov->iov_len;
  region_.base = domain.uses_virtual_addresses() ? region_.address : 0;
  require(region_.length <= ~region_.address, FI_EINVAL, "the region ends past the last address");
  domain.exposure.add_region(key, region_);
}

void MemoryRegion::shut_down() {
  if (region_.rights != 0) domain_->exposure.remove_region(key);
}

int MemoryRegion::bind(fid_t other, std::uint64_t flags) {
  require(other != nullptr, FI_EINVAL, "the object is null");
  if (other->fclass == FI_CLASS_EP) return FI_SUCCESS;  // every endpoint of the domain reaches it already
  require(other->fclass == FI_CLASS_CNTR, FI_EINVAL, "only counters and endpoints can be bound");
  require(flags == FI_REMOTE_WRITE, FI_EBADFLAGS, "a region's counter counts FI_REMOTE_WRITE");
  require(!counter_, FI_EINVAL, "the region has a counter already");
  region_.writes = &counter_.emplace(object_of<Counter>(other))->count;
  if (region_.rights != 0) domain_->exposure.add_region(key, region_);
  return FI_SUCCESS;
}

int MemoryRegion::control(int command, void* argument) {
  if (command == FI_ENABLE || command == FI_REFRESH) return FI_SUCCESS;  // the NIC pins no pages
  if (command != FI_GET_RAW_MR) return -FI_ENOSYS;
  const auto* raw = static_cast<const struct fi_mr_raw_attr*>(argument);
  require(raw != nullptr && raw->key_size != nullptr, FI_EINVAL, "an argument is null");
  if (std::exchange(*raw->key_size, sizeof key) < sizeof key) return -FI_ETOOSMALL;
  require(raw->raw_key != nullptr && raw->base_addr != nullptr, FI_EINVAL, "an argument is null");
  std::memcpy(raw->raw_key, &key, sizeof key);
  *raw->base_addr = region_.base;
  return FI_SUCCESS;
}

int control_keys(Domain& /*domain*/, int command, void* argument) {
  if (command == FI_UNMAP_KEY) return FI_SUCCESS;
  if (command != FI_MAP_RAW_MR) return -FI_ENOSYS;
  const auto* raw = static_cast<const struct fi_mr_map_raw*>(argument);
  require(
      raw != nullptr && raw->raw_key != nullptr && raw->key != nullptr && raw->key_size == sizeof *raw->key,
      FI_EINVAL, "a raw key has 8 bytes");
  std::memcpy(raw->key, raw->raw_key, sizeof *raw->key);
  return FI_SUCCESS;
}

}  // namespace weir::provider
