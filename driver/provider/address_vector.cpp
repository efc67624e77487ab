#include "driver/provider/address_vector.hpp"

#include <cstdio>
#include <cstring>

#include "driver/provider/address_set.hpp"

namespace weir::provider {
namespace {

// Callers keep names in byte arrays, with no alignment.
Rank read_name(const void* names, std::size_t index) {
  Rank rank = 0;
  std::memcpy(&rank, static_cast<const std::byte*>(names) + index * sizeof rank, sizeof rank);
  return rank;
}

const char* print_name(fid_av* /*vector*/, const void* name, char* text, std::size_t* length) {
  *length = std::snprintf(text, *length, "weir://%u", read_name(name, 0)) + 1;
  return text;
}

fi_ops_av vector_ops{.size = sizeof(fi_ops_av),
                     .insert = entry<"fi_av_insert", &AddressVector::insert>,
                     .insertsvc = unsupported,
                     .insertsym = unsupported,
                     .remove = entry<"fi_av_remove", &AddressVector::remove>,
                     .lookup = entry<"fi_av_lookup", &AddressVector::look_up>,
                     .straddr = print_name,
                     .av_set = entry<"fi_av_set", &open_object<AddressSet, AddressVector, fi_av_set_attr>>};

}  // namespace

AddressVector::AddressVector(Domain& domain, fi_av_attr& attributes, void* context)
    : Object(FI_CLASS_AV, context, close_only<AddressVector>),
      domain_(domain),
      addresses_(domain.ranks(), FI_ADDR_NOTAVAIL) {
  require(attributes.name == nullptr, FI_ENOSYS, "address vectors cannot be shared");
  require((attributes.flags & ~FI_SYMMETRIC) == 0, FI_ENOSYS, "FI_SYMMETRIC is the only supported flag");
  if (attributes.type == FI_AV_UNSPEC) attributes.type = FI_AV_TABLE;
  ops = &vector_ops;
}

int AddressVector::insert(const void* names, std::size_t count, fi_addr_t* addresses, std::uint64_t flags,
                          void* context) {
  require((flags & ~(FI_MORE | FI_SYNC_ERR)) == 0, FI_EBADFLAGS,
          "only FI_MORE and FI_SYNC_ERR are supported");
  require(names != nullptr || count == 0, FI_EINVAL, "the names are null");
  int* const errors = (flags & FI_SYNC_ERR) != 0 ? static_cast<int*>(context) : nullptr;
  int inserted = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Rank rank = read_name(names, i);
    const bool exists = rank < addresses_.size();
    const fi_addr_t address = exists ? add(rank) : FI_ADDR_NOTAVAIL;
    if (addresses != nullptr) addresses[i] = address;
    if (errors != nullptr) errors[i] = exists ? FI_SUCCESS : FI_EADDRNOTAVAIL;
    if (exists) ++inserted;
  }
  return inserted;
}

fi_addr_t AddressVector::add(Rank rank) {
  fi_addr_t address = end();
  if (vacant_.empty()) {
    ranks_.emplace_back(rank);
  } else {
    address = vacant_.extract(vacant_.begin()).value();
    ranks_[address] = rank;
  }
  return addresses_[rank] = address;
}

int AddressVector::remove(const fi_addr_t* addresses, std::size_t count, std::uint64_t flags) {
  require(flags == 0, FI_EBADFLAGS, "the flags must be 0");
  require(addresses != nullptr || count == 0, FI_EINVAL, "the addresses are null");
  for (const fi_addr_t address : std::span(addresses, count)) {
    fi_addr_t& known_as = addresses_[rank_of(address)];
    if (known_as == address) known_as = FI_ADDR_NOTAVAIL;
    ranks_[address].reset();
    vacant_.insert(address);
  }
  return FI_SUCCESS;
}

int AddressVector::look_up(fi_addr_t address, void* name, std::size_t* length) const {
  write_name(rank_of(address), name, length);
  return FI_SUCCESS;
}

bool write_name(Rank rank, void* name, std::size_t* length) {
  require(length != nullptr, FI_EINVAL, "the length is null");
  const std::size_t room = name != nullptr ? std::min(*length, sizeof rank) : 0;
  if (room > 0) std::memcpy(name, &rank, room);
  *length = sizeof rank;
  return room == sizeof rank;
}

}  // namespace weir::provider
