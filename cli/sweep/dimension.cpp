#include "cli/sweep/dimension.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::sweep {
namespace {

using plot::Unit;

struct Reader {
  Unit unit;
  double (*read)(std::string_view text);  // refuses what is not of its kind
};

constexpr double huge = 1e30;

// "4K:4K" is how a benchmark is given one size.
double read_size(std::string_view text) {
  const std::string_view first = text.substr(0, text.find(':'));
  return static_cast<double>(parse_size(text.substr(text.find(':') + 1) == first ? first : text));
}

constexpr std::array<Reader, 4> readers{{
    {Unit::none, [](std::string_view text) { return parse_number(text, -huge, huge); }},
    {Unit::seconds, [](std::string_view text) { return seconds(parse_time(text, {}, Picoseconds::max())); }},
    {Unit::bytes, read_size},
    {Unit::bytes_per_second, [](std::string_view text) { return parse_bandwidth(text, 0, huge); }},
}};

std::map<std::string, double> read_all(const std::vector<std::string>& values, const Reader& reader) {
  std::map<std::string, double> numbers;
  try {
    for (const std::string& value : values) numbers[value] = reader.read(value);
  } catch (const std::invalid_argument&) {
    numbers.clear();
  }
  return numbers;
}

// Logarithmic if the values lie more evenly that way.
void fit(plot::Axis& axis, const std::map<std::string, double>& numbers) {
  constexpr std::size_t most_ticks = 10;
  std::vector<double> sorted;
  sorted.reserve(numbers.size());
  for (const auto& entry : numbers) sorted.push_back(entry.second);
  std::ranges::sort(sorted);
  if (sorted.size() <= most_ticks) axis.ticks = sorted;
  const double least = sorted.front(), most = sorted.back();
  if (least <= 0 || sorted.size() < 3) return;
  const double middle = (sorted[sorted.size() / 2] + sorted[(sorted.size() - 1) / 2]) / 2;
  if (middle > (std::sqrt(least * most) + (least + most) / 2) / 2) return;
  axis.scale = axis.unit == Unit::bytes ? plot::Scale::log2 : plot::Scale::log10;
}

}  // namespace

Unit unit_of(const std::string& column) {
  if (column.ends_with("seconds")) return Unit::seconds;
  if (column.ends_with("bytes_per_second")) return Unit::bytes_per_second;
  if (column.find("speedup") != std::string::npos) return Unit::factor;
  if (column.ends_with("bytes")) return Unit::bytes;
  return column.find("share") != std::string::npos || column == "overlap" ? Unit::share : Unit::none;
}

Dimension::Dimension(const Table& table, std::string name) : column(std::move(name)), axis{column} {
  std::set<std::string> seen{""};
  for (const Row& row : table.rows) {
    if (seen.insert(cell(row, column)).second) values.push_back(cell(row, column));
  }
  for (const Reader& reader : readers) {
    numbers = read_all(values, reader);
    if (numbers.empty()) continue;
    axis.unit = reader.unit == Unit::none ? unit_of(column) : reader.unit;
    fit(axis, numbers);
    break;
  }
}

std::string Dimension::label(const Row& row) const {
  const std::string& value = cell(row, column);
  return column == "bytes" && numbers.contains(value) ? plot::with_unit(numbers.at(value), Unit::bytes, 4)
                                                      : column + "=" + value;
}

}  // namespace weir::sweep
