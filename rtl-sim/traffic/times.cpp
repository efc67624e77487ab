#include "rtl-sim/traffic/times.hpp"

namespace weir::traffic {
namespace {

// `nth` gives the sample at a place in sorted order, counted from 1.
template <class Nth>
std::optional<Times> describe(std::uint64_t count, __int128_t sum, Nth nth) {
  if (count == 0) return std::nullopt;
  const double mean = static_cast<double>(sum) / static_cast<double>(count) / std::pico::den;
  return Times{count, mean, nth(count - count / 2), nth(count - count / 100), nth(count)};
}

}  // namespace

std::optional<Times> times_of(std::vector<Picoseconds> samples) {
  std::ranges::sort(samples);
  __int128_t sum = 0;
  for (const Picoseconds sample : samples) sum += sample.count();
  return describe(samples.size(), sum, [&](std::uint64_t place) { return samples[place - 1]; });
}

std::optional<Times> Histogram::times() const {
  std::uint64_t count = 0;
  for (const Bucket& bucket : buckets_) count += bucket.count;
  return describe(count, sum_, [&](std::uint64_t place) {
    auto bucket = buckets_.begin();
    for (; place > bucket->count; ++bucket) place -= bucket->count;
    return bucket->largest;
  });
}

}  // namespace weir::traffic
