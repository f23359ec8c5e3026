#include "sim/explain/chart/grid.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace zksim {

SquareGrid::SquareGrid(const Viewport& view)
    : corner_{view.width, view.height},
      side_{2 * view.scale},
      columns_{column(view.width) + 1},
      taken_(columns_ * (row(view.height) + 1)) {}

bool SquareGrid::is_free(const Rect& rect) const {
  const std::size_t left = column(rect.left);
  const std::size_t width = column(rect.right) - left + 1;
  for (std::size_t y = row(rect.top), last = row(rect.bottom); y <= last; ++y) {
    if (std::memchr(&taken_[y * columns_ + left], 1, width) != nullptr) return false;
  }
  return true;
}

void SquareGrid::take(const Rect& rect) {
  const std::size_t left = column(rect.left);
  const std::size_t width = column(rect.right) - left + 1;
  for (std::size_t y = row(rect.top), last = row(rect.bottom); y <= last; ++y)
    std::memset(&taken_[y * columns_ + left], 1, width);
}

void SquareGrid::take(Point from, Point to) {
  // A label is several squares high and wide, so every other square of the line is enough to meet it.
  const int steps = static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / (2 * side_)) + 1;
  for (int step = 0; step <= steps; ++step) {
    const float part = static_cast<float>(step) / static_cast<float>(steps);
    taken_[row(from.y + (to.y - from.y) * part) * columns_ + column(from.x + (to.x - from.x) * part)] = 1;
  }
}

std::size_t SquareGrid::column(float x) const {
  return static_cast<std::size_t>(std::clamp(x, 0.0F, corner_.x) / side_);
}

std::size_t SquareGrid::row(float y) const {
  return static_cast<std::size_t>(std::clamp(y, 0.0F, corner_.y) / side_);
}

}  // namespace zksim
