#include "driver/provider/address_vector.hpp"

#include "driver/provider/address_set.hpp"

namespace weir::provider {
namespace {

const char* print_address(fid_av* /*vector*/, const void* name, char* text, std::size_t* length) {
  return print_name(read_name(name), text, length);
}

fi_ops_av vector_ops{.size = sizeof(fi_ops_av),
                     .insert = entry<"fi_av_insert", &AddressVector::insert>,
                     .insertsvc = entry<"fi_av_insertsvc", &AddressVector::insert_node>,
                     .insertsym = unsupported,
                     .remove = entry<"fi_av_remove", &AddressVector::remove>,
                     .lookup = entry<"fi_av_lookup", &AddressVector::look_up>,
                     .straddr = print_address,
                     .av_set = entry<"fi_av_set", &open_object<AddressSet, AddressVector, fi_av_set_attr>>};

}  // namespace

AddressVector::AddressVector(Domain& domain, fi_av_attr& attributes, void* context)
    : Object(FI_CLASS_AV, context, close_only<AddressVector>), domain_(domain), ranks_(domain.ranks()) {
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
    const Name name = read_name(names, i);
    const bool is_known = exists(name, ranks_);
    const fi_addr_t address = is_known ? add(name) : FI_ADDR_NOTAVAIL;
    if (addresses != nullptr) addresses[i] = address;
    if (errors != nullptr) errors[i] = is_known ? FI_SUCCESS : FI_EADDRNOTAVAIL;
    if (is_known) ++inserted;
  }
  return inserted;
}

int AddressVector::insert_node(const char* node, const char* /*service*/, fi_addr_t* address,
                               std::uint64_t flags, void* context) {
  const Name name = resolve(node, 0).value_or(~Name{});
  return insert(&name, 1, address, flags, context);
}

fi_addr_t AddressVector::add(Name name) {
  fi_addr_t address = end();
  if (vacant_.empty()) {
    names_.emplace_back(name);
  } else {
    address = vacant_.extract(vacant_.begin()).value();
    names_[address] = name;
  }
  addresses_.resize(std::max(addresses_.size(), place_of(name) + 1), FI_ADDR_NOTAVAIL);
  const fi_addr_t before = std::exchange(addresses_[place_of(name)], address);
  if (before != FI_ADDR_NOTAVAIL) earlier_.emplace(name, before);
  return address;
}

int AddressVector::remove(const fi_addr_t* addresses, std::size_t count, std::uint64_t flags) {
  require(flags == 0, FI_EBADFLAGS, "the flags must be 0");
  require(addresses != nullptr || count == 0, FI_EINVAL, "the addresses are null");
  for (const fi_addr_t address : std::span(addresses, count)) {
    const Name name = name_at(address);
    if (earlier_.erase({name, address}) == 0) {
      const auto other = earlier_.lower_bound({name, 0});
      const bool has_other = other != earlier_.end() && other->first == name;
      addresses_[place_of(name)] = has_other ? earlier_.extract(other).value().second : FI_ADDR_NOTAVAIL;
    }
    names_[address].reset();
    vacant_.insert(address);
  }
  return FI_SUCCESS;
}

int AddressVector::look_up(fi_addr_t address, void* name, std::size_t* length) const {
  write_name(name_at(address), name, length);
  return FI_SUCCESS;
}

}  // namespace weir::provider
