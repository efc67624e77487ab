// A sweep's rows, and what they say of its modes. It reads the points themselves, as a sweep that was killed
// has no CSV.
#pragma once

#include "cli/sweep/dimension.hpp"
#include "cli/sweep/folder.hpp"

namespace weir::report {

struct Sample {
  double value;
  const sweep::Row* row;
  const sweep::Row* reference = nullptr;  // of a gain: the row that it is over
};

class Sweep {
 public:
  explicit Sweep(const sweep::Folder& folder);

  [[nodiscard]] const sweep::Table& table() const { return table_; }
  [[nodiscard]] const sweep::Columns& figures() const { return figures_; }

  // The column that tells modes apart. Empty if none does.
  [[nodiscard]] const std::string& mode_column() const { return mode_column_; }

  // "n=16, 4 KiB".
  [[nodiscard]] std::string place_of(const sweep::Row& row, std::string_view without = "") const;

  // The least first.
  [[nodiscard]] std::vector<Sample> samples(const std::string& column) const;

  // Empty if it has none of them.
  [[nodiscard]] std::string first_mode_of(std::initializer_list<const char*> modes) const;

  // Of `mode` over `reference`, wherever both ran. The least first.
  [[nodiscard]] std::vector<Sample> gains(const std::string& mode, const std::string& reference) const;

  [[nodiscard]] bool used_switches(const sweep::Row& row) const;

  // Whether the gain has an interval that includes 1.
  [[nodiscard]] bool is_uncertain(const Sample& gain) const;

  // Whether its two runs were charged different measurements of compute, and nothing bounds their noise.
  [[nodiscard]] bool has_noise(const Sample& gain) const;

 private:
  [[nodiscard]] const std::string& result(const sweep::Row& row, const std::string& name) const;
  [[nodiscard]] double number(const sweep::Row& row, const std::string& name) const;  // or NaN
  [[nodiscard]] double seconds_of(const sweep::Row& row) const;

  sweep::Table table_;
  sweep::Columns figures_;
  bool is_of_comparisons_;
  std::string mode_column_;
  std::vector<sweep::Dimension> dimensions_;
};

}  // namespace weir::report
