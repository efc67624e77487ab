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
       all.copy, all.reduce, all.flit_time, all.flit_bytes, all.packet_bytes, all.eager_bytes, all.paces,
       all.headroom, all.unit_latency, all.alu_latency, all.window_slots, all.hosts, all.ranks_a_host);
  for (auto& row : all.patterns) {
    each(row.skip, row.size, row.shift_switches, row.shift_load, row.group_switches, row.group_load,
         row.ring_switches, row.ring_load, row.tree_depth);
  }
}

}  // namespace

const Pattern& Costs::at(int skip, int size) const {
  const auto same_skip =
      std::ranges::lower_bound(patterns, std::min(skip, patterns.back().skip), {}, &Pattern::skip);
  const auto found =
      std::ranges::lower_bound(same_skip, patterns.end(), std::pair(same_skip->skip, size), {},
                               [](const Pattern& row) { return std::pair(row.skip, row.size); });
  return found != patterns.end() && found->skip == same_skip->skip ? *found : *std::prev(found);
}

double Costs::wire_time(Size bytes) const {
  const Size flits = std::max<Size>(1, divide_up(bytes, packet_bytes)) + divide_up(bytes, flit_bytes);
  return flit_time * static_cast<double>(flits);
}

std::string encode(const Costs& costs) {
  std::string text = fmt::format("{} {}", version, costs.patterns.size());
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
  costs.patterns.resize(rows);
  each_number(costs, read);
  return costs;
}

}  // namespace weir::host
