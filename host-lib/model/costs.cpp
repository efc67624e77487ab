#include "host-lib/model/costs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace weir::host {
namespace {

constexpr std::string_view version = "weir-costs-1";

template <class SomeCosts, class Visit>
void each_number(SomeCosts& all, const Visit& visit) {
  const auto each = [&](auto&... numbers) { (visit(numbers), ...); };
  each(all.overhead, all.gap, all.nic_latency, all.link_latency, all.router_latency, all.shared_latency,
       all.copy, all.reduce, all.flit_time, all.flit_bytes, all.packet_bytes, all.eager_bytes,
       all.unit_latency, all.alu_latency, all.window_slots, all.hosts, all.ranks_a_host);
  for (auto& row : all.distances) {
    each(row.hosts, row.mean_switches, row.most_switches, row.mean_load, row.most_load, row.block_switches,
         row.tree_depth);
  }
}

}  // namespace

const Distance& Costs::at(int hosts_apart) const {
  const auto found = std::ranges::lower_bound(distances, hosts_apart, {}, &Distance::hosts);
  return found == distances.end() ? distances.back() : *found;
}

double Costs::wire_time(Size bytes) const {
  const Size flits = std::max<Size>(1, divide_up(bytes, packet_bytes)) + divide_up(bytes, flit_bytes);
  return flit_time * static_cast<double>(flits);
}

std::string encode(const Costs& costs) {
  std::string text = fmt::format("{} {}", version, costs.distances.size());
  each_number(costs, [&](auto number) { text += fmt::format(" {}", number); });
  return text;
}

Costs decode_costs(std::string_view text) {
  const auto require = [](bool holds) {
    if (!holds) throw std::invalid_argument("the machine's costs do not come from this version's `weir run`");
  };
  require(text.starts_with(version));
  const char *next = text.data() + version.size(), *const end = text.data() + text.size();
  const auto read = [&](auto& number) {
    require(next != end);
    const auto [after, error] = std::from_chars(next + 1, end, number);
    require(error == std::errc{});
    next = after;
  };
  std::size_t rows = 0;
  read(rows);
  require(rows > 0 && rows < text.size());
  Costs costs;
  costs.distances.resize(rows);
  each_number(costs, read);
  return costs;
}

}  // namespace weir::host
