// Addresses to names and back. Both kinds of address vector are a table.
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
  int insert_node(const char* node, const char* service, fi_addr_t* address, std::uint64_t flags,
                  void* context);

  // Addresses lie below this.
  [[nodiscard]] fi_addr_t end() const { return names_.size(); }

  [[nodiscard]] bool contains(fi_addr_t address) const { return address < end() && names_[address]; }

  [[nodiscard]] Name name_at(fi_addr_t address) const {
    require(contains(address), FI_EINVAL, "the address is not in the address vector");
    return *names_[address];
  }

  [[nodiscard]] Rank rank_of(fi_addr_t address) const { return rank_in(name_at(address)); }

  [[nodiscard]] fi_addr_t address_of(Name name) const {
    return place_of(name) < addresses_.size() ? addresses_[place_of(name)] : FI_ADDR_NOTAVAIL;
  }

 private:
  [[nodiscard]] std::size_t place_of(Name name) const { return endpoint_in(name) * ranks_ + rank_in(name); }
  fi_addr_t add(Name name);

  Use<Domain> domain_;
  Rank ranks_;
  std::vector<std::optional<Name>> names_;        // by address
  std::vector<fi_addr_t> addresses_;              // by place_of(); the latest of a name
  std::set<std::pair<Name, fi_addr_t>> earlier_;  // of names that were inserted again
  std::set<fi_addr_t> vacant_;
};

}  // namespace weir::provider
