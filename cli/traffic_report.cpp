#include "cli/traffic_report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "rtl-sim/engines/packet.hpp"
#include "rtl-sim/platform/quantities.hpp"

namespace weir::cli {
namespace {

using traffic::Figures;
using traffic::Throughput;
using traffic::Times;

std::uint64_t data_packets(const std::vector<Figures>& parts) {
  std::uint64_t packets = 0;
  for (const Figures& part : parts) packets += part.data_packets;
  return packets;
}

sim::Cycle simulated_cycles(const Summary& summary) {
  return sim::cycles_for(summary.outcome.simulated, summary.machine.platform.switches.cycle);
}

// Of the flits on all links.
double control_share(const Summary& summary) {
  const sim::FabricCounters& fabric = summary.outcome.fabric;
  return static_cast<double>(fabric.control_packets) /
         static_cast<double>(std::max<std::uint64_t>(fabric.flits, 1));
}

template <class... Cells>
std::string row(std::string_view title, const Cells&... cells) {
  return fmt::format("{:<24}", title) + (fmt::format(" {:>14}", cells) + ...) + "\n";
}

std::string decimal(std::optional<double> value, double scale, int decimals) {
  return value ? fmt::format("{:.{}f}", *value * scale, decimals) : "-";
}

std::string throughput_row(std::string_view title, const Throughput& throughput) {
  return row(title, throughput.count, throughput.bytes, decimal(throughput.bytes_per_second, 1e-9, 3),
             decimal(throughput.link_share, 100, 2));
}

std::string times_row(std::string_view title, const std::optional<Times>& times) {
  if (!times) return "";
  const auto shown = [](double time) { return decimal(time, 1e6, 3); };
  return row(title, times->count, shown(times->mean_seconds), shown(seconds(times->median)),
             shown(seconds(times->p99)), shown(seconds(times->maximum)));
}

std::string part_table(const Figures& part) {
  std::string text = fmt::format("\n# {}: {}\n", part.name, part.description);
  for (const std::string& note : part.notes) text += fmt::format("# Note: {}.\n", note);
  text +=
      row("# Throughput", part.counts_calls ? "Calls" : "Messages", "Bytes", "Rate (GB/s)", "Of link (%)");
  text += throughput_row("offered", part.offered) + throughput_row("delivered", part.delivered);
  if (!part.latency && !part.completion) return text;
  text += row("# Time (us)", "Count", "Mean", "Median", "99th pct", "Maximum");
  text += times_row("latency", part.latency) + times_row("completion", part.completion);
  for (const auto& [most_bytes, times] : part.by_size) {
    if (part.by_size.size() > 1) text += times_row("  up to " + readable_size(most_bytes), times);
  }
  return text;
}

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json as_json(const Throughput& throughput) {
  return {{"count", throughput.count},
          {"bytes", throughput.bytes},
          {"bytes_per_second", or_null(throughput.bytes_per_second)},
          {"link_share", or_null(throughput.link_share)}};
}

Json as_json(const std::optional<Times>& times) {
  if (!times) return {};
  return {{"count", times->count},
          {"mean_seconds", times->mean_seconds},
          {"median_seconds", seconds(times->median)},
          {"p99_seconds", seconds(times->p99)},
          {"max_seconds", seconds(times->maximum)}};
}

Json as_json(const Figures& part) {
  Json all{{"name", part.name},
           {"description", part.description},
           {"offered", as_json(part.offered)},
           {"delivered", as_json(part.delivered)},
           {"latency", as_json(part.latency)},
           {"completion", as_json(part.completion)},
           {"data_packets", part.data_packets},
           {"notes", part.notes}};
  for (const auto& [most_bytes, times] : part.by_size)
    all["completion_by_size"].push_back({{"most_bytes", most_bytes}, {"completion", as_json(times)}});
  for (const Picoseconds finish : part.rank_finishes) all["rank_finish_seconds"].push_back(seconds(finish));
  return all;
}

}  // namespace

std::string TrafficReport::table() const {
  std::string text =
      fmt::format("# weir traffic\n# {}\n# Times are simulated. A cycle is {}.\n",
                  summary.machine.description(), readable_time(summary.machine.platform.switches.cycle));
  for (const Figures& part : parts) text += part_table(part);
  return text + "\n# The whole run\n" + row("data packets delivered", data_packets(parts)) +
         row("packets on links", summary.outcome.fabric.packets) +
         row("control traffic (%)", decimal(control_share(summary), 100, 2)) +
         row("simulated cycles", simulated_cycles(summary)) +
         row("CPU seconds used", decimal(cpu_seconds, 1, 2));
}

std::string TrafficReport::notes() const {
  std::string text;
  for (const Figures& part : parts) {
    for (const std::string& note : part.notes) text += fmt::format("weir: {}: {}\n", part.name, note);
  }
  return text;
}

std::string TrafficReport::json() const {
  Json workloads = Json::array();
  for (const Figures& part : parts) workloads.push_back(as_json(part));
  const bool complete = summary.outcome.exit_status == 0;
  Json all = summary.json();
  all["cpu_seconds"] = cpu_seconds;
  all["traffic"] = {{"complete", complete},
                    {"workloads", workloads},
                    {"data_packets", complete ? Json(data_packets(parts)) : Json()},
                    {"link_packets", summary.outcome.fabric.packets},
                    {"control_share", control_share(summary)},
                    {"simulated_cycles", simulated_cycles(summary)}};
  return json_text(all);
}

}  // namespace weir::cli
