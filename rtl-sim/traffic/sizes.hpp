// The sizes of flows, as a cumulative distribution that is linear between its points.
#pragma once

#include <string>
#include <vector>

#include "driver/abi/random.hpp"

namespace weir::traffic {

class Sizes {
 public:
  explicit Sizes(std::uint64_t bytes);

  // "hadoop", "websearch" or the name of a file. Throws std::invalid_argument.
  static Sizes named(const std::string& name);

  [[nodiscard]] std::uint64_t draw(Random& random) const;
  [[nodiscard]] double mean() const;
  [[nodiscard]] const std::string& description() const { return description_; }

 private:
  struct Point {
    double bytes, percent;
  };

  Sizes(std::string description, std::vector<Point> points)
      : description_(std::move(description)), points_(std::move(points)) {}

  std::string description_;
  std::vector<Point> points_;  // from 0 to 100 percent
};

}  // namespace weir::traffic
