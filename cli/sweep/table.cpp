#include "cli/sweep/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "rtl-sim/platform/words.hpp"

namespace weir::sweep {
namespace {

// A spreadsheet takes "=A1" for a formula, "8:64" for a time and "1-2" for a date, even in quotes.
bool needs_apostrophe(std::string_view text) {
  if (text.empty() || as_number(text)) return false;
  const bool has_blank_start = text[0] == '\t' || text[0] == '\r';
  return has_blank_start || trimmed(text).find_first_of("=+-@") == 0 ||
         text.find_first_not_of("0123456789:/-. ") == std::string_view::npos;
}

std::string csv_field(const std::string& text) {
  std::string field = needs_apostrophe(text) ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string::npos ? field : '"' + field + '"';
}

std::string csv_line(std::vector<std::string> fields) {
  std::ranges::transform(fields, fields.begin(), csv_field);
  return fmt::format("{}\n", fmt::join(fields, ","));
}

std::vector<std::string> cells(const Row& row, const Columns& columns) {
  std::vector<std::string> found;
  found.reserve(columns.size());
  for (const std::string& column : columns) found.push_back(cell(row, column));
  return found;
}

}  // namespace

const std::string& cell(const Row& row, const std::string& column) {
  static const std::string none;
  const auto found = row.find(column);
  return found == row.end() ? none : found->second;
}

std::optional<double> as_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && std::isfinite(number) ? std::optional(number)
                                                                            : std::nullopt;
}

bool Table::has(const std::string& column) const { return std::ranges::count(columns, column) > 0; }

std::string Table::column_for(const std::string& result) const {
  return std::ranges::count(keys, result) > 0 ? "result." + result : result;
}

std::string Table::csv() const {
  std::string text = csv_line(columns);
  for (const Row& row : rows) text += csv_line(cells(row, columns));
  return text;
}

std::string Table::text(const Columns& figures) const {
  Columns names = keys;
  names.insert(names.end(), labels.begin(), labels.end());
  std::vector<std::vector<std::string>> lines{names};
  lines[0][0].insert(0, "# ");
  lines[0].insert(lines[0].end(), figures.begin(), figures.end());
  for (const Row& row : rows) {
    std::vector<std::string>& line = lines.emplace_back(cells(row, names));
    for (const std::string& figure : cells(row, figures)) {
      line.push_back(as_number(figure) ? fmt::format("{:.6g}", *as_number(figure)) : figure);
    }
  }

  std::vector<std::size_t> widths(lines[0].size());
  for (const auto& line : lines) {
    for (std::size_t i = 0; i + 1 < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size() + 2);
  }
  std::string text;
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i)
      text += fmt::format("{:<{}}", line[i].empty() ? "-" : line[i], widths[i]);
    text += '\n';
  }
  return text;
}

}  // namespace weir::sweep
