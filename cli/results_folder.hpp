// The folder that --out names.
#pragma once

#include <string>

#include "cli/run_options.hpp"

namespace weir::cli {

inline constexpr const char* summary_file = "summary.json";
inline constexpr const char* bench_file = "bench.json";
inline constexpr const char* flows_file = "flows.csv";

class ResultsFolder {
 public:
  // Makes the folder, and refuses one that cannot take the results, before a long run is spent on them.
  explicit ResultsFolder(const RunOptions& options);

  // Does nothing without --out.
  void keep(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path folder_;
  bool overwrite_;
};

}  // namespace weir::cli
