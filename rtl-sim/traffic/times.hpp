// From samples to their mean and percentiles.
#pragma once

#include <algorithm>
#include <bit>

#include "rtl-sim/traffic/figures.hpp"

namespace weir::traffic {

// Exact. Nothing if there are no samples.
std::optional<Times> times_of(std::vector<Picoseconds> samples);

struct Completion {
  std::uint64_t bytes;
  Picoseconds time;
};

std::optional<Times> times_of(const std::vector<Completion>& flows);

// The classes end at 512 B, 2 KiB, 8 KiB and so on.
std::vector<SizeClass> times_by_size(const std::vector<Completion>& flows);

// For any number of samples. A bucket is one cycle wide below 4,096 cycles, and at most 1/2,048 of its value
// above. A percentile is the largest sample in its bucket; the mean and the maximum are exact.
class Histogram {
 public:
  explicit Histogram(Picoseconds cycle) : cycle_(cycle) {}

  void add(Picoseconds sample) {
    const std::uint64_t cycles = sample / cycle_;
    const auto dropped_bits = static_cast<unsigned>(std::bit_width(cycles >> exact_bits));
    const std::size_t index = (std::size_t{dropped_bits} << (exact_bits - 1)) + (cycles >> dropped_bits);
    if (index >= buckets_.size()) buckets_.resize(index + 1);
    Bucket& bucket = buckets_[index];
    ++bucket.count;
    bucket.largest = std::max(bucket.largest, sample);
    sum_ += sample.count();
  }

  [[nodiscard]] std::optional<Times> times() const;

 private:
  static constexpr unsigned exact_bits = 12;

  struct Bucket {
    std::uint64_t count;
    Picoseconds largest;
  };

  Picoseconds cycle_;
  std::vector<Bucket> buckets_;
  __int128_t sum_ = 0;  // whole, so that the order of the samples changes nothing
};

}  // namespace weir::traffic
