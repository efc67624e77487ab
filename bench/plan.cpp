#include "bench/plan.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "bench/layout.hpp"

namespace weir::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, kind, type, op, least_size, most_size, factor, iterations, warm_ups,
                                   communicators, overlap, shows_spread, skew_nanoseconds, seed, crowded)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Samples, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, whole, after_last, start_call, path, algorithm, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, size, communicator, alone, beside, sleep_seconds)

std::vector<unsigned> Plan::members(unsigned communicator, unsigned ranks) const {
  if (kind == Kind::pingpong) return {0, ranks - 1};
  std::vector<unsigned> found;
  for (unsigned rank = communicator; rank < ranks; rank += communicators) found.push_back(rank);
  return found;
}

std::vector<std::uint64_t> Plan::sizes(unsigned ranks) const {
  const std::size_t fewest_members = members(communicators - 1, ranks).size();
  const auto bytes = [&](std::uint64_t size) { return Layout(*this, size, fewest_members).bytes(); };
  std::vector<std::uint64_t> found{std::max<std::uint64_t>(least_size, 1)};
  for (std::uint64_t size = found[0]; size <= most_size / factor;) {
    size *= factor;
    if (bytes(size) != bytes(found.back())) found.push_back(size);
  }
  return found;
}

double Samples::mean() const {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double Samples::percentile(unsigned percent) const {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  return sorted.at(std::max<std::size_t>((sorted.size() * percent + 99) / 100, 1) - 1);
}

std::string encode(const Plan& plan) { return nlohmann::json(plan).dump(); }
std::string encode(const Measurement& measurement) { return nlohmann::json(measurement).dump(); }
Plan decode_plan(const std::string& line) { return nlohmann::json::parse(line).get<Plan>(); }
Measurement decode_measurement(const std::string& line) {
  return nlohmann::json::parse(line).get<Measurement>();
}

}  // namespace weir::bench
