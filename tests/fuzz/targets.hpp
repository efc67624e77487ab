// What the fuzzer feeds, and what the tests feed its seeds to.
//
// A target reads its input, and runs what it accepts for a bounded number of steps. It throws
// std::invalid_argument or sim::RunError where a user would get an error. Any other exception is a fault.
#pragma once

#include <map>
#include <stdexcept>
#include <string>

namespace weir::fuzz {

using Target = void (*)(const std::string& input);

// By the name of the folder that has its seeds.
const std::map<std::string, Target>& targets();

// The error for the user, or nothing. Each call has a SystemC kernel of its own.
std::string feed(Target target, const std::string& input);

// Scripts of descriptors: straight into the NICs, and through the rings and the keeper.
void commands(const std::string& input);
void rings(const std::string& input);

// Flows or a GOAL schedule.
void workload(const std::string& input);
void sizes(const std::string& input);
void graph(const std::string& input);
void placement(const std::string& input);
void toml_platform(const std::string& input);
void json_platform(const std::string& input);
void configuration(const std::string& input);

inline void require(bool holds, const std::string& fault) {
  if (!holds) throw std::runtime_error(fault);
}

}  // namespace weir::fuzz
