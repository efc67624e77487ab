// The data of a collective pattern, in memory that does not grow with its length.
//
// Each member's operands repeat after a prime number of elements, and so do the results that the benchmark's
// plain reference gives for them. Every call starts at another place, so a stale result is noticed.
#pragma once

#include "bench/layout.hpp"
#include "driver/abi/descriptors.hpp"
#include "rtl-sim/traffic/workload.hpp"

namespace weir::traffic {

class Vectors {
 public:
  Vectors(const CollectivePattern& pattern, std::uint64_t seed);

  [[nodiscard]] bool reduces() const { return shares_.reduces(); }
  [[nodiscard]] const hw::Signature& signature() const { return signature_; }

  // Their addresses are their offsets.
  [[nodiscard]] abi::Part gives(Rank member) const { return part(shares_.gives, member); }
  [[nodiscard]] abi::Part takes(Rank member) const;

  void read(Rank member, std::uint64_t round, std::uint64_t offset, std::span<std::byte> into) const;

  // The offset of the first byte of `taken` that is wrong.
  [[nodiscard]] std::optional<std::uint64_t> find_wrong(std::uint64_t round, std::uint64_t offset,
                                                        Bytes taken) const;

 private:
  Vectors(const CollectivePattern& pattern, const bench::Plan& plan, std::uint64_t seed);

  [[nodiscard]] abi::Part part(bench::Share share, Rank member) const;

  bench::Pattern shares_;
  bench::Layout layout_;
  hw::Signature signature_;
  unsigned element_bytes_;
  std::vector<std::vector<std::byte>> operands_;  // by member; none where data only moves
  std::vector<std::byte> result_;
};

}  // namespace weir::traffic
