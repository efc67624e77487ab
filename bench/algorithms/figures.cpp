#include "bench/algorithms/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace weir::race {
namespace {

class Ratios {
 public:
  void add(double ratio, const Point& point) {
    ++count_;
    sum_ += ratio;
    logs_ += std::log(ratio);
    if (count_ == 1 || ratio < least_.first) least_ = {ratio, point.name()};
    if (count_ == 1 || ratio > most_.first) most_ = {ratio, point.name()};
  }

  void print_gain(const std::string& title) const {
    if (count_ == 0) return;
    fmt::print("# {}: {:.2f} times in the geometric mean of {} points; least {:.3f}, {}\n", title,
               std::exp(logs_ / count_), count_, least_.first, least_.second);
  }

  void print_loss(const std::string& title) const {
    if (count_ == 0) return;
    fmt::print("# {}: {:.2f}% slower on average over {} points; most {:.1f}%, {}\n", title,
               100 * (sum_ / count_ - 1), count_, 100 * (most_.first - 1), most_.second);
  }

 private:
  int count_ = 0;
  double sum_ = 0, logs_ = 0;
  std::pair<double, std::string> least_, most_;
};

void each_point(const Grids& grids, const char* columns,
                const std::function<std::string(const Point&)>& row) {
  for (const Grid& grid : grids) {
    for (const std::string& machine : grid.machines) {
      fmt::print("# {}\n# collective               bytes{}\n", machine, columns);
      for (const Point& point : race(machine, grid)) {
        fmt::print("{:22}{:>10}{}\n", point.collective, point.bytes, row(point));
      }
      std::fflush(stdout);
    }
  }
}

const Time& fastest(const Point& point, bool on_hosts) {
  return *std::ranges::min_element(point.times, {}, [&](const Time& time) {
    return on_hosts && time.label == "tree" ? HUGE_VAL : time.seconds;
  });
}

}  // namespace

void host_against_mpich(const Grids& grids) {
  Ratios all, four;
  std::map<std::string, Ratios> by_collective;
  each_point(grids, "  mpich (us)   host (us)   gain  algorithm", [&](const Point& point) {
    const Time &mpich = point.of("mpich"), &host = point.of("host");
    const double gain = mpich.seconds / host.seconds;
    all.add(gain, point);
    by_collective[point.collective].add(gain, point);
    for (const char* name : {"allreduce", "reduce", "bcast", "allgather"}) {
      if (point.collective == name) four.add(gain, point);
    }
    return fmt::format("{:12.3f}{:12.3f}{:7.2f}  {}", mpich.seconds * 1e6, host.seconds * 1e6, gain,
                       host.label);
  });
  for (const auto& [name, ratios] : by_collective) ratios.print_gain(name);
  four.print_gain("allreduce, reduce, bcast and allgather");
  all.print_gain("all");
}

void choice_against_best(const Grids& grids) {
  Ratios of_auto, of_host;
  each_point(grids, "   auto (us)   best (us)   host (us)  best host  chosen on the hosts; best there",
             [&](const Point& point) {
               const Time &automatic = point.of("auto"), &host = point.of("host");
               const Time &best = fastest(point, false), &best_host = fastest(point, true);
               of_auto.add(automatic.seconds / best.seconds, point);
               if (point.collective != "alltoallv") of_host.add(host.seconds / best_host.seconds, point);
               return fmt::format("{:12.3f}{:12.3f}{:12.3f}{:11.3f}  {}; {}", automatic.seconds * 1e6,
                                  best.seconds * 1e6, host.seconds * 1e6, best_host.seconds * 1e6, host.label,
                                  best_host.label);
             });
  of_auto.print_loss("auto against the best of all");
  of_host.print_loss("host against the best on the hosts, without alltoallv, which cannot vote there");
}

void switch_against_hosts(const Grids& grids) {
  Ratios all;
  each_point(grids, " switch (us)  hosts (us)   gain  best algorithm", [&](const Point& point) {
    const Time &in_switch = point.of("switch"), &host = fastest(point, true);
    all.add(host.seconds / in_switch.seconds, point);
    return fmt::format("{:12.3f}{:12.3f}{:7.2f}  {}", in_switch.seconds * 1e6, host.seconds * 1e6,
                       host.seconds / in_switch.seconds, host.label);
  });
  all.print_gain("the switch against the best on the hosts");
}

void start_cost(const Grids& grids) {
  fmt::print("# Real CPU time of a repeated 8 B allreduce, in ns\n# {:32}{:>22}{:>24}\n", "options",
             "choosing and starting", "all of MPI_Iallreduce");
  for (const std::string& machine : grids.front().machines) {
    const speed::Usage usage = run_race(machine, {"start"});
    fmt::print("{:34}{:22}{:24}\n", machine, usage.last_number_after("library"),
               usage.last_number_after("whole"));
  }
}

}  // namespace weir::race
