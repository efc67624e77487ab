#include "rtl-sim/nic/regions.hpp"

namespace weir::sim {

std::optional<Regions::Grant> Regions::admit(const abi::Accessed& access) const {
  const auto found = regions_.find({access.place.endpoint, access.place.key});
  if (found == regions_.end()) return std::nullopt;
  const abi::Expose& region = found->second;
  const std::uint64_t offset = access.place.position - region.base;  // huge if it lies before the region
  if ((region.rights & access.right) == 0 || offset > region.length || access.length > region.length - offset)
    return std::nullopt;
  Grant grant{region.address + offset};
  if (access.has_data || (region.reported & access.right) != 0) grant.report = access;
  return grant;
}

}  // namespace weir::sim
