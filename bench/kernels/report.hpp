// Gathers Google Benchmark's runs, and prints Weir beside its peers.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace weir::bench {

class Report : public benchmark::BenchmarkReporter {
 public:
  // Weir is the first of `libraries`.
  explicit Report(std::vector<std::string> libraries) : libraries_(std::move(libraries)) {}

  // Returns the name under which to register that benchmark.
  std::string add(std::size_t bytes, const std::string& operation, std::size_t library);

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

 private:
  using Samples = std::vector<double>;

  struct Row {
    std::size_t bytes;
    std::string operation;
    std::vector<Samples*> libraries;
  };

  std::vector<std::string> libraries_;
  std::map<std::string, Samples> nanoseconds_;  // by the benchmark's name
  std::vector<Row> rows_;
};

}  // namespace weir::bench
