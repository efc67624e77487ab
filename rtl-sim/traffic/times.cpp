#include "rtl-sim/traffic/times.hpp"

#include <map>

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

std::optional<Times> times_of(const std::vector<Completion>& flows) {
  std::vector<Picoseconds> samples(flows.size());
  std::ranges::transform(flows, samples.begin(), &Completion::time);
  return times_of(std::move(samples));
}

std::vector<SizeClass> times_by_size(const std::vector<Completion>& flows) {
  std::map<std::uint64_t, std::vector<Picoseconds>> samples;
  for (const Completion& flow : flows) {
    std::uint64_t most_bytes = 512;
    while (most_bytes < flow.bytes) most_bytes *= 4;
    samples[most_bytes].push_back(flow.time);
  }
  std::vector<SizeClass> classes;
  classes.reserve(samples.size());
  for (auto& [most_bytes, times] : samples) classes.push_back({most_bytes, *times_of(std::move(times))});
  return classes;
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
