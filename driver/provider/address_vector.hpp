// Addresses to ranks and back. Both kinds of address vector are a table.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "driver/provider/fabric.hpp"

namespace weir::provider {

class AddressVector : public Object<fid_av> {
 public:
  AddressVector(Domain& domain, fi_av_attr& attributes, void* context);

  int insert(const void* names, std::size_t count, fi_addr_t* addresses, std::uint64_t flags, void* context);
  int remove(const fi_addr_t* addresses, std::size_t count, std::uint64_t flags);
  int look_up(fi_addr_t address, void* name, std::size_t* length) const;

  // Addresses lie below this.
  [[nodiscard]] fi_addr_t end() const { return ranks_.size(); }

  [[nodiscard]] bool contains(fi_addr_t address) const { return address < end() && ranks_[address]; }

  [[nodiscard]] Rank rank_of(fi_addr_t address) const {
    require(contains(address), FI_EINVAL, "the address is not in the address vector");
    return *ranks_[address];
  }

  [[nodiscard]] fi_addr_t address_of(Rank rank) const { return addresses_.at(rank); }

 private:
  fi_addr_t add(Rank rank);

  Use<Domain> domain_;
  std::vector<std::optional<Rank>> ranks_;  // by address
  std::vector<fi_addr_t> addresses_;        // by rank
  std::set<fi_addr_t> vacant_;
};

// Copies as much of a name as fits in `*length` bytes, and sets that to the whole size. False if it was cut.
bool write_name(Rank rank, void* name, std::size_t* length);

}  // namespace weir::provider
