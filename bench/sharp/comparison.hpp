// Weir against the SHArP-like modes: the grid, its measurement and its table.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace weir::sharp {

using Texts = std::vector<std::string>;

// Weir's two come first.
inline constexpr std::array<const char*, 5> modes{"switch", "host", "sharp1", "sharp2", "sharp3"};
enum Mode : std::uint8_t { offload, host, sharp1, sharp2, sharp3 };

struct Part {
  std::string name;
  unsigned hosts;
  Texts options;  // of `weir bench`
  Texts collectives;
  bool has_background = false;
};

// The cheapest first.
const std::vector<Part>& parts();

struct Time {
  double seconds = 0;
  std::string path, reason;
  bool is_reused = false;  // from `host`, as the mode lacks the collective
};

struct Point {
  std::uint64_t bytes = 0;
  std::array<Time, modes.size()> times;

  // The mode's time over the better of `switch` and `host`.
  [[nodiscard]] double gain_over(std::size_t mode) const;
  [[nodiscard]] bool is_loss() const;
};

struct Curve {
  const Part& part;
  std::string platform, collective;
  std::vector<Point> points;
};

Curve measure(const Part& part, const std::string& platform, const std::string& collective);

std::string table_heading();
std::string table_lines(const Curve& curve);
std::string csv_heading();
std::string csv_lines(const Curve& curve);

}  // namespace weir::sharp
