#include "bench/kernels/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace weir::bench {
namespace {

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

struct Ratios {
  void add(double ratio, const std::string& operation) {
    log_sum += std::log(ratio);
    ++count;
    losses += ratio < 1 ? 1 : 0;
    lowest = std::min(lowest, {ratio, operation});
  }

  void print(const std::string& peer, const std::string& bytes) const {
    if (count == 0) return;
    fmt::print("{:<16}{:>8}{:>8}{:>16.2f}{:>10}{:>10.2f}  {}\n", peer, bytes, count,
               std::exp(log_sum / count), losses, lowest.first, lowest.second);
  }

  double log_sum = 0;
  int count = 0;
  int losses = 0;
  std::pair<double, std::string> lowest{HUGE_VAL, ""};
};

}  // namespace

std::string Report::add(std::size_t bytes, const std::string& operation, std::size_t library) {
  if (library == 0) rows_.push_back({bytes, operation, std::vector<Samples*>(libraries_.size())});
  std::string name = fmt::format("{}/{}/{}", operation, bytes, libraries_.at(library));
  rows_.back().libraries.at(library) = &nanoseconds_[name];
  return name;
}

void Report::ReportRuns(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    if (run.run_type == Run::RT_Iteration) {
      nanoseconds_.at(run.run_name.function_name).push_back(1e9 * run.cpu_accumulated_time / run.iterations);
    }
  }
}

void Report::Finalize() {
  fmt::print("# Median CPU time of one call in ns, and each peer's time over Weir's\n{:<22}{:>8}{:>10}",
             "# operation", "bytes", libraries_[0]);
  for (std::size_t peer = 1; peer < libraries_.size(); ++peer)
    fmt::print("{:>16}{:>8}", libraries_[peer], "ratio");
  fmt::print("\n");

  std::vector<std::map<std::size_t, Ratios>> by_size(libraries_.size());
  std::vector<Ratios> overall(libraries_.size());
  for (const Row& row : rows_) {
    if (row.libraries[0]->empty()) continue;  // left out by --benchmark_filter
    const double ours = median(*row.libraries[0]);
    fmt::print("{:<22}{:>8}{:>10.1f}", row.operation, row.bytes, ours);
    for (std::size_t peer = 1; peer < libraries_.size(); ++peer) {
      if (row.libraries[peer] == nullptr || row.libraries[peer]->empty()) {
        fmt::print("{:>16}{:>8}", "-", "-");
        continue;
      }
      const double theirs = median(*row.libraries[peer]);
      fmt::print("{:>16.1f}{:>8.2f}", theirs, theirs / ours);
      by_size[peer][row.bytes].add(theirs / ours, row.operation);
      overall[peer].add(theirs / ours, row.operation);
    }
    fmt::print("\n");
  }

  if (libraries_.size() == 1) return;
  fmt::print("\n{:<16}{:>8}{:>8}{:>16}{:>10}{:>10}\n", "# peer", "bytes", "ratios", "geometric mean",
             "below 1", "lowest");
  for (std::size_t peer = 1; peer < libraries_.size(); ++peer) {
    for (const auto& [bytes, ratios] : by_size[peer]) ratios.print(libraries_[peer], std::to_string(bytes));
    overall[peer].print(libraries_[peer], "all");
  }
}

}  // namespace weir::bench
