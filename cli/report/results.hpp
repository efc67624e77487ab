// What a folder of results holds. The folders of older versions, and of runs that crashed, lack some of it.
#pragma once

#include <filesystem>
#include <map>

#include "cli/report/profile.hpp"

namespace weir::report {

using Path = std::filesystem::path;

// A row of a summary's `collectives`.
struct Collective {
  std::string name, path, algorithm, reason;
  double calls, seconds;
};

// One size of a benchmark, on one communicator.
struct Measurement {
  unsigned communicator;
  std::string path, algorithm, reason;
  std::map<std::string, double> figures;  // by their names in bench.json
};

struct Workload {
  std::string name, description;
  std::vector<std::string> notes;
  std::map<std::string, double> figures;  // as "latency.p99_seconds"
};

// NaN if there is no such figure.
double figure_of(const std::map<std::string, double>& figures, const std::string& name);

// What was asked for, and how it ended.
struct Setting {
  std::vector<std::string> command;
  unsigned ranks = 0, ranks_per_host = 1, hosts = 0, switches = 0;
  std::string version, network, seed, cause;
  double link_rate = 0;
  int exit_status = 0;
  bool has_sharp_limits = false;
  std::vector<unsigned> placement;          // the host of each rank
  std::map<std::string, std::string> keys;  // of the platform, as --set takes them

  [[nodiscard]] std::string key(const std::string& name) const;
  [[nodiscard]] std::string program() const;  // its name, without the folder
};

struct Run : Setting {
  Path folder;
  std::string mode, engine;
  std::string placement_option, background;  // as they were given
  bool charges_compute = false, is_deterministic = true, has_rtl = true;
  double seconds = 0, wall_seconds = 0, stretched_polling_seconds = 0;
  std::vector<double> samples;  // the times of all the mode's runs; the first is this one's
  std::vector<Collective> collectives;
  std::optional<Profile> profile;
  std::string why_no_profile;

  [[nodiscard]] bool is_sharp() const { return mode.starts_with("sharp"); }
  [[nodiscard]] bool may_offload() const { return mode != "host" && mode != "mpich"; }
  [[nodiscard]] double calls_on(std::string_view path) const;
  [[nodiscard]] std::optional<double> free_seconds() const;  // with collectives that take no time
};

enum class Kind : std::uint8_t { compare, run, bench, traffic, sweep };

std::string name_of(Kind kind);

struct Results : Setting {
  Kind kind = Kind::run;
  Path folder;
  std::vector<Run> runs;  // one for each mode; a sweep has none

  std::string method, why_repeated;  // of a comparison
  std::string benchmark;
  std::vector<Measurement> measurements;
  std::vector<Workload> workloads;

  // Null if there is none, or it did not finish.
  [[nodiscard]] const Run* finished(std::string_view mode) const;
};

// Refuses a folder with no results, and files that are damaged or of a later format.
Results read_results(const Path& folder);

}  // namespace weir::report
