#include "bench/plan.hpp"

#include <nlohmann/json.hpp>

#include "bench/layout.hpp"

namespace weir::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, kind, type, op, least_size, most_size, iterations, warm_ups,
                                   communicators, overlap)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, seconds, start_call_seconds, path, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, size, communicator, iterations, alone, beside, sleep_seconds)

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
  for (std::uint64_t size = 2 * found[0]; size <= most_size; size *= 2) {
    if (bytes(size) != bytes(found.back())) found.push_back(size);
  }
  return found;
}

std::string encode(const Plan& plan) { return nlohmann::json(plan).dump(); }
std::string encode(const Measurement& measurement) { return nlohmann::json(measurement).dump(); }
Plan decode_plan(const std::string& line) { return nlohmann::json::parse(line).get<Plan>(); }
Measurement decode_measurement(const std::string& line) {
  return nlohmann::json::parse(line).get<Measurement>();
}

}  // namespace weir::bench
