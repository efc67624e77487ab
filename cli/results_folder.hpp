// The folder that --out names.
#pragma once

#include <string>

#include "cli/run_options.hpp"
#include "rtl-sim/time/descriptor.hpp"

namespace weir::cli {

inline constexpr const char* summary_file = "summary.json";
inline constexpr const char* bench_file = "bench.json";
inline constexpr const char* flows_file = "flows.csv";
inline constexpr const char* rates_file = "rates.csv";
inline constexpr const char* queues_file = "queues.csv";
inline constexpr const char* rates_plot = "rates.svg";
inline constexpr const char* queues_plot = "queues.svg";
inline constexpr const char* completion_plot = "completion.svg";
inline constexpr const char* profile_file = "profile.sqlite";
inline constexpr const char* trace_file = "trace.json";
inline constexpr const char* recording_file = "compute.bursts";
inline constexpr const char* comparison_file = "compare.json";
inline constexpr const char* output_file = "output.txt";  // only in the folder of a comparison's mode

class ResultsFolder {
 public:
  // Makes the folder, and refuses one that cannot take the results, before a long run is spent on them.
  // Keeps other runs out while this exists.
  // `input` is a file that the run reads, besides those of the options.
  explicit ResultsFolder(const RunOptions& options, const std::string& input = "");

  // These do nothing without --out.

  // Refuses a folder within this one that holds earlier results.
  void check_part(const std::string& name) const;

  // Removes the earlier results and the report on them, if they may be overwritten.
  void forget() const;

  // The summary or the comparison comes first, and forgets all earlier results.
  void keep(const std::string& name, const std::string& text) const;

 private:
  void lock();
  void check_input(const std::filesystem::path& input) const;
  void check_file(const std::filesystem::path& name) const;

  std::filesystem::path folder_;
  bool overwrite_;
  sim::Descriptor lock_;
};

}  // namespace weir::cli
