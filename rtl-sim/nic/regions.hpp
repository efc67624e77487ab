// The memory that a rank lets its peers read and write.
#pragma once

#include <map>
#include <optional>

#include "driver/abi/descriptors.hpp"

namespace weir::sim {

class Regions {
 public:
  struct Grant {
    std::uint64_t address;             // in the rank's memory
    std::optional<abi::Event> report;  // to raise afterwards
  };

  void expose(const abi::Expose& region) { regions_[{region.endpoint, region.key}] = region; }
  void hide(const abi::Hide& region) { regions_.erase({region.endpoint, region.key}); }

  // None unless a region has the key, all the bytes and the right.
  [[nodiscard]] std::optional<Grant> admit(const abi::Accessed& access) const;

 private:
  std::map<std::pair<std::uint8_t, std::uint64_t>, abi::Expose> regions_;  // by endpoint and key
};

}  // namespace weir::sim
