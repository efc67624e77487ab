#include "rtl-sim/platform/quantities.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "rtl-sim/platform/words.hpp"

namespace weir {
namespace {

struct Unit {
  std::string_view name;
  double scale;
};

constexpr std::array<Unit, 5> time_units{{{"s", 1e12}, {"ms", 1e9}, {"us", 1e6}, {"ns", 1e3}, {"ps", 1}}};
constexpr std::array<Unit, 5> size_units{
    {{"TiB", 0x1p40}, {"GiB", 0x1p30}, {"MiB", 0x1p20}, {"KiB", 0x1p10}, {"B", 1}}};

// A long double holds every 64-bit count exactly.
struct Quantity {
  long double number;
  std::string_view unit;
};

std::optional<Quantity> split(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  long double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || !std::isfinite(number)) return std::nullopt;
  return Quantity{number, trimmed({end, text.end()})};
}

std::optional<double> scale_of(std::string_view name, std::span<const Unit> units) {
  const auto found = std::ranges::find(units, name, &Unit::name);
  return found == units.end() ? std::nullopt : std::optional(found->scale);
}

const Unit& unit_for(double value, std::span<const Unit> units) {
  return *std::find_if(units.begin(), units.end() - 1, [&](const Unit& unit) { return value >= unit.scale; });
}

template <class Bound>
[[noreturn]] void refuse_range(std::string_view text, const Bound& least, const Bound& most) {
  refuse("'{}' is out of range; give {} to {}", text, least, most);
}

// In bytes a second. Only the case of its B tells bits from bytes, so a unit in one case throughout may not.
std::optional<double> bandwidth_scale(std::string_view unit) {
  constexpr std::array<Unit, 9> prefixes{{{"", 1},
                                          {"k", 1e3},
                                          {"m", 1e6},
                                          {"g", 1e9},
                                          {"t", 1e12},
                                          {"ki", 0x1p10},
                                          {"mi", 0x1p20},
                                          {"gi", 0x1p30},
                                          {"ti", 0x1p40}}};
  const std::string lower = lower_case(unit);
  const std::size_t b = lower.find('b');
  const std::optional<double> prefix = scale_of(lower.substr(0, b), prefixes);
  if (b == std::string::npos || !prefix) return std::nullopt;
  const std::string rest = lower.substr(b);
  if (rest == "bit/s" || rest == "bits/s") return *prefix / 8;
  if (rest == "byte/s" || rest == "bytes/s") return *prefix;
  if (rest != "b/s" && rest != "bps") return std::nullopt;
  if (unit == lower || unit.ends_with("BPS")) {
    refuse("'{}' could mean bits or bytes; write Gb/s for bits and GB/s for bytes", unit);
  }
  return unit[b] == 'B' ? *prefix : *prefix / 8;
}

}  // namespace

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const auto count = split(text);
  if (!count || !count->unit.empty() || count->number != std::floor(count->number)) {
    refuse("'{}' is not a whole number; give {} to {}", text, least, most);
  }
  if (count->number < least || count->number > most) refuse_range(text, least, most);
  return static_cast<std::uint64_t>(count->number);
}

double parse_number(std::string_view text, double least, double most) {
  const auto quantity = split(text);
  if (!quantity || !quantity->unit.empty()) refuse("'{}' is not a number; give {} to {}", text, least, most);
  const auto number = static_cast<double>(quantity->number);
  if (number < least || number > most) refuse_range(text, least, most);
  return number;
}

Picoseconds parse_time(std::string_view text, Picoseconds least, Picoseconds most) {
  const auto time = split(text);
  std::string unit = time ? lower_case(time->unit) : "";
  if (time && unit.empty()) refuse("'{}' has no unit; add ps, ns, us, ms or s, as in 100ns", text);
  if (unit.ends_with("sec")) unit.resize(unit.size() - 2);
  if (unit == "\u00b5s" || unit == "\u03bcs") unit = "us";
  const auto scale = scale_of(unit, time_units);
  if (!scale) refuse("'{}' is not a time; give a number and ps, ns, us, ms or s, as in 1.5us", text);
  const long double picoseconds = std::round(time->number * *scale);
  if (picoseconds < least.count() || picoseconds > most.count()) {
    refuse_range(text, format_time(least), format_time(most));
  }
  return Picoseconds(static_cast<std::int64_t>(picoseconds));
}

double parse_bandwidth(std::string_view text, double least, double most) {
  const auto quantity = split(text);
  const auto scale = quantity ? bandwidth_scale(quantity->unit) : std::nullopt;
  if (!scale) refuse("'{}' is not a bandwidth; give a number and a unit, as in 20GB/s or 100Gb/s", text);
  const auto rate = static_cast<double>(std::round(quantity->number * *scale));
  if (rate < least || rate > most) refuse_range(text, format_bandwidth(least), format_bandwidth(most));
  return rate;
}

std::uint64_t parse_size(std::string_view text) {
  constexpr std::array<Unit, 5> prefixes{
      {{"", 1}, {"k", 0x1p10}, {"m", 0x1p20}, {"g", 0x1p30}, {"t", 0x1p40}}};
  const auto size = split(text);
  std::string unit = size ? lower_case(size->unit) : "";
  if (unit.ends_with('b')) unit.resize(unit.size() - (unit.size() == 3 && unit[1] == 'i' ? 2 : 1));
  const auto scale = size ? scale_of(unit, prefixes) : std::nullopt;
  const long double bytes = scale ? size->number * *scale : -1;
  if (bytes < 0 || bytes > 0x1p60 || bytes != std::floor(bytes)) {
    refuse("'{}' is not a size; give whole bytes, with K, M or G if you like, as in 64K", text);
  }
  return static_cast<std::uint64_t>(bytes);
}

std::string format_time(Picoseconds time) {
  const auto picoseconds = static_cast<double>(time.count());
  const Unit& unit = unit_for(picoseconds, time_units);
  return fmt::format("{}{}", picoseconds / unit.scale, unit.name);
}

std::string format_bandwidth(double bytes_a_second) { return fmt::format("{}GB/s", bytes_a_second / 1e9); }

std::string readable_time(Picoseconds time) {
  const auto picoseconds = static_cast<double>(time.count());
  const Unit& unit = unit_for(picoseconds, time_units);
  return fmt::format("{:.5g} {}", picoseconds / unit.scale, unit.name);
}

std::string readable_size(double bytes) {
  const Unit& unit = unit_for(bytes, size_units);
  return fmt::format("{:.4g} {}", bytes / unit.scale, unit.name);
}

}  // namespace weir
