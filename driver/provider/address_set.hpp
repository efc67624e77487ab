// An ordered set of addresses: the members of a group that is yet to be joined.
#pragma once

#include <rdma/fi_collective.h>

#include <vector>

#include "driver/provider/address_vector.hpp"

namespace weir::provider {

class AddressSet : public Object<fid_av_set> {
 public:
  AddressSet(AddressVector& vector, const fi_av_set_attr& attributes, void* context);

  int insert(fi_addr_t address);
  int remove(fi_addr_t address);
  int unite(const fid_av_set* other);
  int intersect(const fid_av_set* other);
  int subtract(const fid_av_set* other);

  // The members in order.
  [[nodiscard]] std::vector<Rank> ranks() const;

  // Tells apart groups of the same members.
  [[nodiscard]] std::uint64_t key() const { return key_; }
  [[nodiscard]] bool has_key() const { return has_key_; }

 private:
  [[nodiscard]] bool contains(fi_addr_t address) const {
    return address < present_.size() && present_[address];
  }
  [[nodiscard]] const AddressSet& sibling(const fid_av_set* other) const;

  template <class Predicate>
  int remove_if(Predicate leaves);

  Use<AddressVector> vector_;
  std::vector<fi_addr_t> members_;
  std::vector<bool> present_;  // by address
  std::uint64_t key_ = 0;
  bool has_key_ = false;
};

}  // namespace weir::provider
