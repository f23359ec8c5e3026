#pragma once

#include <cstdint>
#include <vector>

#include "sim/explain/chart/chart.h"

namespace zksim {

/// Which parts of a viewport are taken, in small squares. It errs towards taken.
class SquareGrid {
 public:
  explicit SquareGrid(const Viewport& view);

  [[nodiscard]] bool is_free(const Rect& rect) const;
  void take(const Rect& rect);
  void take(Point from, Point to);

 private:
  [[nodiscard]] std::size_t column(float x) const;
  [[nodiscard]] std::size_t row(float y) const;

  Point corner_;
  float side_;
  std::size_t columns_;
  std::vector<std::uint8_t> taken_;
};

}  // namespace zksim
