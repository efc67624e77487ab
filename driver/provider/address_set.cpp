#include "driver/provider/address_set.hpp"

#include "driver/provider/digest.hpp"

namespace weir::provider {
namespace {

// A join takes the members from the set itself, so this address only has to differ from all others.
int address_of(AddressSet& set, fi_addr_t* address) {
  require(address != nullptr, FI_EINVAL, "the address is null");
  *address = reinterpret_cast<std::uintptr_t>(&set);
  return FI_SUCCESS;
}

fi_ops_av_set set_ops{.size = sizeof(fi_ops_av_set),
                      .set_union = entry<"fi_av_set_union", &AddressSet::unite>,
                      .intersect = entry<"fi_av_set_intersect", &AddressSet::intersect>,
                      .diff = entry<"fi_av_set_diff", &AddressSet::subtract>,
                      .insert = entry<"fi_av_set_insert", &AddressSet::insert>,
                      .remove = entry<"fi_av_set_remove", &AddressSet::remove>,
                      .addr = entry<"fi_av_set_addr", address_of>};

struct Range {
  fi_addr_t first, last;
  std::uint64_t stride;
};

std::optional<Range> initial_range(const fi_av_set_attr& attributes) {
  if ((attributes.flags & FI_UNIVERSE) != 0) return Range{0, FI_ADDR_NOTAVAIL, 1};
  if (attributes.start_addr == FI_ADDR_NOTAVAIL && attributes.end_addr == FI_ADDR_NOTAVAIL)
    return std::nullopt;
  require(attributes.start_addr <= attributes.end_addr && attributes.end_addr != FI_ADDR_NOTAVAIL &&
              attributes.stride > 0,
          FI_EINVAL, "start_addr, end_addr and stride are not a range; an empty set has FI_ADDR_NOTAVAIL");
  return Range{attributes.start_addr, attributes.end_addr, attributes.stride};
}

}  // namespace

AddressSet::AddressSet(AddressVector& vector, const fi_av_set_attr& attributes, void* context)
    : Object(FI_CLASS_AV_SET, context, close_only<AddressSet>), vector_(vector) {
  require((attributes.flags & FI_ALLTOALL_SET) == 0, FI_EOPNOTSUPP, "the switches have no alltoall");
  require(attributes.comm_key != nullptr || attributes.comm_key_size == 0, FI_EINVAL, "comm_key is null");
  ops = &set_ops;

  Digest digest;
  for (const std::uint8_t byte : std::span(attributes.comm_key, attributes.comm_key_size)) digest.add(byte);
  key_ = digest.value();
  has_key_ = attributes.comm_key_size > 0;

  if (const auto range = initial_range(attributes)) {
    const std::uint64_t stride = std::min(range->stride, vector.end());  // so that the sum cannot wrap
    for (fi_addr_t address = range->first; address <= range->last && address < vector.end();
         address += stride) {
      if (vector.contains(address)) insert(address);
    }
  }
}

int AddressSet::insert(fi_addr_t address) {
  require(vector_->contains(address), FI_EINVAL, "the address is not in the address vector");
  require(!contains(address), FI_EINVAL, "the address is in the set already");
  present_.resize(vector_->end());
  members_.push_back(address);
  present_[address] = true;
  return FI_SUCCESS;
}

template <class Predicate>
int AddressSet::remove_if(Predicate leaves) {
  std::erase_if(members_, [&](fi_addr_t member) {
    present_[member] = !leaves(member);
    return !present_[member];
  });
  return FI_SUCCESS;
}

int AddressSet::remove(fi_addr_t address) {
  require(contains(address), FI_EINVAL, "the address is not in the set");
  return remove_if([&](fi_addr_t member) { return member == address; });
}

int AddressSet::unite(const fid_av_set* other) {
  for (const fi_addr_t member : sibling(other).members_) {
    if (!contains(member)) insert(member);
  }
  return FI_SUCCESS;
}

int AddressSet::intersect(const fid_av_set* other) {
  const AddressSet& kept = sibling(other);
  return remove_if([&](fi_addr_t member) { return !kept.contains(member); });
}

int AddressSet::subtract(const fid_av_set* other) {
  const AddressSet& dropped = sibling(other);
  return remove_if([&](fi_addr_t member) { return dropped.contains(member); });
}

std::vector<Rank> AddressSet::ranks() const {
  std::vector<Rank> ranks;
  ranks.reserve(members_.size());
  for (const fi_addr_t member : members_) ranks.push_back(vector_->rank_of(member));
  return ranks;
}

const AddressSet& AddressSet::sibling(const fid_av_set* other) const {
  const auto* set = static_cast<const AddressSet*>(other);
  require(set != nullptr && &*set->vector_ == &*vector_, FI_EINVAL, "the sets are not of one address vector");
  return *set;
}

}  // namespace weir::provider
