// What the user asked for, checked and in its final types.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "bench/plan.hpp"
#include "cli/launch/job.hpp"

namespace weir::cli {

// The machine, and where the ranks sit on it.
struct MachineOptions {
  Rank ranks = 1;
  std::string platform = "default";
  std::vector<std::string> assignments;
  std::string placement = "packed";
  std::uint64_t seed = 1;
};

struct RunOptions {
  MachineOptions machine;
  std::string collectives = "auto";
  launch::Job job;
  std::filesystem::path out;  // empty if the results are not kept
  bool overwrite = false;
};

struct BenchOptions {
  RunOptions run;
  bench::Plan plan;
  bool json = false;
};

// What followed one --pattern.
struct PatternOptions {
  bool operator==(const PatternOptions&) const = default;

  std::optional<std::size_t> name;  // among pattern_names()
  std::optional<std::uint64_t> bytes, count;
  std::optional<double> load;
  std::optional<hw::Operator> op;
  std::optional<hw::ElementType> type;
  std::optional<unsigned> groups, members;
};

// Given as a time or in cycles; the other is 0.
struct Span {
  Picoseconds time;
  std::int64_t cycles;
};

struct TrafficOptions {
  RunOptions run{{.ranks = 0}, "switch", {.compute = launch::Compute::none}};  // no ranks until -n is given
  std::optional<std::string> file;
  std::vector<PatternOptions> patterns{PatternOptions{}};
  std::optional<Span> duration, warm_up;
  bool json = false;
};

struct InfoOptions {
  MachineOptions machine;
  bool resolves = false;  // some of `machine` was given
  bool json = false;
};

// Help or the version was printed.
struct Exit {
  int status;
};

using Request = std::variant<Exit, RunOptions, BenchOptions, InfoOptions, TrafficOptions>;

inline constexpr int usage_status = 2;

// Under the name mpiexec, the arguments are those of `weir run`. Throws std::invalid_argument.
Request parse_command_line(std::vector<std::string> arguments);

}  // namespace weir::cli
