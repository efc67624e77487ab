// A benchmark's measurements beside their bounds, as an OSU-style table or as JSON.
#pragma once

#include "cli/bench_options.hpp"
#include "cli/bound.hpp"

namespace weir::cli {

class BenchReport {
 public:
  // Both arguments must outlive the report.
  BenchReport(const BenchOptions& options, const Machine& machine);

  [[nodiscard]] std::string heading() const;
  [[nodiscard]] std::string line(const bench::Measurement& measurement) const;
  [[nodiscard]] Json json(const std::vector<bench::Measurement>& measurements, bool complete) const;

 private:
  [[nodiscard]] Json row(const bench::Measurement& measurement) const;

  const BenchOptions& options_;
  const Machine& machine_;
  std::vector<Bound> bounds_;  // by communicator
};

}  // namespace weir::cli
