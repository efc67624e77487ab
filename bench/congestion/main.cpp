// weir-congestion-bench: measures congestion control against its targets. All times are simulated.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "bench/congestion/apart.hpp"
#include "bench/congestion/experiments.hpp"
#include "rtl-sim/platform/keys.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/resolve.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::experiments {
namespace {

using Settings = std::vector<std::string>;
using Grid = std::vector<std::pair<std::string, Settings>>;  // keys, and the values to try

Platform with(const std::string& preset, const std::string& scheme, Settings settings) {
  settings.push_back("congestion.scheme=" + scheme);
  return platform::resolve(preset, settings);
}

// DCQCN as the HPCC paper improves it, with the best values that `tuning` found for that.
Settings with_window(const Settings& settings) {
  Settings all{"congestion.dcqcn_window=0.5", "congestion.dcqcn_timer=150us",
               "congestion.dcqcn_increase=0.02", "congestion.dcqcn_kmax=0.4", "congestion.dcqcn_pmax=0.2"};
  all.insert(all.end(), settings.begin(), settings.end());
  return all;
}

void keep_worst(Settling& worst, const Settling& each) {
  worst = {std::max(worst.periods, each.periods),
           std::max(worst.allowed_error, each.allowed_error),
           std::max(worst.flows_delivered_error, each.flows_delivered_error),
           std::max(worst.trees_delivered_error, each.trees_delivered_error),
           std::max(worst.control_share, each.control_share),
           std::max(worst.bottlenecks, each.bottlenecks),
           std::max(worst.most_on_a_link, each.most_on_a_link)};
}

void fairness(const Settings& settings) {
  constexpr std::uint64_t seeds = 3;
  fmt::print(
      "\n# Random flows and 4 trees against the oracle; the worst of {} seeds. Target: 10 periods, 20 for "
      "1,024\n"
      "# {:14}{:>6}{:>12}{:>10}{:>9}{:>13}{:>9}{:>11}{:>11}{:>9}\n",
      seeds, "topology", "flows", "bottlenecks", "on a link", "periods", "after leaving", "allowed",
      "flows got", "trees got", "control");
  for (const char* preset : {"default", "oversubscribed", "torus-2d", "torus-3d", "dragonfly"}) {
    for (const unsigned flows : {16, 128, 1024}) {
      Settling first{}, later{};
      for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        const Fairness each = apart(settle, with(preset, "maxmin", settings),
                                    RandomFlows{flows > 128 ? 128U : 64U, flows, 4, seed});
        keep_worst(first, each.at_first);
        keep_worst(later, each.after_half_have_left);
      }
      Settling both = first;
      keep_worst(both, later);
      fmt::print("{:16}{:6}{:12}{:10}{:9.1f}{:13.1f}{:8.1f}%{:10.1f}%{:10.1f}%{:8.1f}%\n", preset, flows,
                 both.bottlenecks, both.most_on_a_link, first.periods, later.periods,
                 100 * both.allowed_error, 100 * both.flows_delivered_error, 100 * both.trees_delivered_error,
                 100 * both.control_share);
    }
  }
}

void innocence(const Settings& settings) {
  fmt::print(
      "\n# A flow beside a 64-to-1 incast, as a share of its fair rate from the onset. Target: 90%; none "
      "under 50%\n"
      "# {:14}{:>8}{:>11}{:>14}{:>12}{:>12}\n",
      "topology", "scheme", "fair rate", "worst period", "10 periods", "50 periods");
  for (const char* preset : {"default", "torus-2d", "dragonfly"}) {
    for (const std::string_view scheme : congestion::scheme_names) {
      const Innocence each = apart(stand_by_incast, with(preset, std::string(scheme), settings));
      fmt::print("{:16}{:>8}{:11.3f}{:13.1f}%{:11.1f}%{:11.1f}%\n", preset, scheme, each.fair_rate,
                 100 * each.worst_period, 100 * each.first_ten_periods, 100 * each.whole);
    }
  }
}

void queues(const Settings& settings) {
  constexpr std::uint64_t seeds = 5;
  fmt::print(
      "\n# The queue of N flows to one host in periods 10 to 110, in packets; the worst of {} seeds\n"
      "# {:>4}{:>10}{:>8}{:>8}{:>10}\n",
      seeds, "N", "99th pct", "target", "peak", "link use");
  for (const unsigned flows : {2, 4, 8, 16, 32, 64, 128, 512}) {
    Queue worst{.utilisation = 1};
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
      const Queue each = apart(queue_up, with("default", "maxmin", settings), flows, seed);
      worst = {std::max(worst.p99_packets, each.p99_packets), std::max(worst.peak_packets, each.peak_packets),
               std::min(worst.utilisation, each.utilisation)};
    }
    fmt::print("{:6}{:10.1f}{:8.1f}{:8.1f}{:9.1f}%\n", flows, worst.p99_packets, 2 + 2 * std::sqrt(flows),
               worst.peak_packets, 100 * worst.utilisation);
  }
}

void streaming(const Settings& settings) {
  fmt::print(
      "\n# Allreduces of 64 hosts, one after another, against flows; shares of the fair rate. Target: 90%\n"
      "# {:>8}{:>7}{:>8}{:>18}{:>11}{:>12}\n",
      "vector", "flows", "scheme", "tree's fair rate", "the tree", "worst flow");
  for (const std::uint64_t bytes : {1 << 20, 4 << 20}) {
    for (const unsigned flows : {8, 64}) {
      for (const char* scheme : {"maxmin", "none"}) {
        const Streaming each = apart(stream_against_flows, with("default", scheme, settings), bytes, flows);
        fmt::print("{:>10}{:7}{:>8}{:18.3f}{:10.1f}%{:11.1f}%\n", readable_size(bytes), flows, scheme,
                   each.fair_rate, 100 * each.tree, 100 * each.worst_flow);
      }
    }
  }
}

void print_completion(const std::string& title, const Completion& each) {
  fmt::print("{:16}{:13.1f}{:11.1f}{:11.0f}{:10.0f}{:11.0f}\n", title, 1e6 * each.short_median,
             1e6 * each.short_p99, 1e6 * each.long_mean, 1e6 * each.long_p99, 1e6 * each.burst_p99);
}

void completion(const Settings& settings) {
  fmt::print("\n# Completion times in us at 60% load with incasts\n# {:14}{:>13}{:>11}{:>11}{:>10}{:>11}\n",
             "seed, scheme", "short median", "short p99", "long mean", "long p99", "burst p99");
  for (const std::uint64_t seed : {2, 3, 4}) {
    for (const std::string_view scheme : congestion::scheme_names) {
      print_completion(
          fmt::format("{}, {}", seed, scheme),
          apart(complete_flows, with("default", std::string(scheme), settings), Picoseconds(4ms), seed));
    }
    Settings strict = settings;
    strict.emplace_back("congestion.run_ahead=0");
    print_completion(fmt::format("{}, strict maxmin", seed),
                     apart(complete_flows, with("default", "maxmin", strict), Picoseconds(4ms), seed));
    print_completion(
        fmt::format("{}, dcqcn+window", seed),
        apart(complete_flows, with("default", "dcqcn", with_window(settings)), Picoseconds(4ms), seed));
  }
}

// One key at a time, twice over, on a seed that no result uses. It minimises the product of the short flows'
// 99th percentile and the long flows' mean, so that neither is given up for the other.
void tune(const std::string& scheme, const Grid& grid, Settings best) {
  std::map<std::string, double> costs;  // by the values of all keys
  const auto cost = [&](const Settings& settings) {
    const Platform platform = with("default", scheme, settings);
    std::string values;
    for (const auto& [key, choices] : grid)
      values += fmt::format(" {}={}", key, platform::find_key(key).text(platform));
    if (!costs.contains(values)) {
      const Completion each = apart(complete_flows, platform, Picoseconds(3ms), 101);
      fmt::print("{:9.1f}{:7.0f} {}\n", 1e6 * each.short_p99, 1e6 * each.long_mean, values);
      costs[values] = each.short_p99 * each.long_mean;
    }
    return costs[values];
  };
  for (int round = 0; round < 2; ++round) {
    for (const auto& [key, choices] : grid) {
      for (const std::string& choice : choices) {
        Settings tried = best;
        tried.push_back(fmt::format("{}={}", key, choice));
        if (cost(tried) < cost(best)) best = tried;
      }
    }
  }
  fmt::print("# The best:{}\n",
             std::ranges::min_element(costs, {}, [](const auto& each) { return each.second; })->first);
}

void tuning(const Settings& settings) {
  fmt::print("\n# Tuning: the short flows' 99th percentile and the long flows' mean, in us\n");
  Grid dcqcn{{"congestion.dcqcn_timer", {"10us", "25us", "55us", "150us", "300us"}},
             {"congestion.dcqcn_increase", {"0.0002", "0.001", "0.005", "0.02"}},
             {"congestion.dcqcn_cut_interval", {"1us", "4us", "16us"}},
             {"congestion.dcqcn_kmax", {"0.4", "0.8", "1.6"}},
             {"congestion.dcqcn_kmin", {"0.03", "0.1", "0.3"}},
             {"congestion.dcqcn_pmax", {"0.02", "0.2", "1"}}};
  tune("dcqcn", dcqcn, settings);
  dcqcn.insert(dcqcn.begin(), {"congestion.dcqcn_window", {"0.5", "1", "2"}});
  tune("dcqcn", dcqcn, with_window(settings));
  tune("hpcc",
       {{"congestion.hpcc_round_trips", {"1", "1.5", "2"}},
        {"congestion.hpcc_increase", {"5", "10", "20", "40", "80"}},
        {"congestion.hpcc_utilisation", {"0.95", "1", "1.1", "1.25", "1.5"}}},
       settings);
}

int run(const Settings& arguments) {
  const std::vector<void (*)(const Settings&)> parts{fairness,  innocence,  queues,
                                                     streaming, completion, tuning};
  const Words names{"fairness", "innocence", "queues", "streaming", "completion", "tuning"};
  if (arguments.empty() || arguments[0].starts_with('-')) {
    fmt::print(stderr, "usage: weir-congestion-bench all|{} [KEY=VALUE ...]\n", fmt::join(names, "|"));
    return 2;
  }
  const Settings settings(arguments.begin() + 1, arguments.end());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (arguments[0] == "all" ? parts[part] != tuning : choose(arguments[0], names) == part)
      parts[part](settings);
  }
  return 0;
}

}  // namespace
}  // namespace weir::experiments

int main(int argc, char** argv) {
  try {
    return weir::experiments::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "weir-congestion-bench: {}\n", error.what());
    return 1;
  }
}
