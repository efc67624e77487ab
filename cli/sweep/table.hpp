// A sweep's results as rows, and as text for people and for spreadsheets.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace weir::sweep {

// By column. A row need not have them all.
using Row = std::map<std::string, std::string>;
using Columns = std::vector<std::string>;

struct Table {
  Columns columns;
  Columns keys;    // that were varied
  Columns labels;  // that tell apart the rows of one point, where it has several
  std::vector<Row> rows;

  [[nodiscard]] bool has(const std::string& column) const;

  // A result whose name a key has taken gets another.
  [[nodiscard]] std::string column_for(const std::string& result) const;

  [[nodiscard]] std::string csv() const;

  // The keys, the labels and `figures`, aligned.
  [[nodiscard]] std::string text(const Columns& figures) const;
};

// Empty if the row has none.
const std::string& cell(const Row& row, const std::string& column);

// If all of `text` is a finite number.
std::optional<double> as_number(std::string_view text);

}  // namespace weir::sweep
