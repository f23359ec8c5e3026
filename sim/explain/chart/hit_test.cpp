#include <algorithm>
#include <cmath>

#include "sim/explain/chart/chart.h"

namespace zksim {
namespace {

float distance(Point point, const Rect& rect) {
  return std::hypot(point.x - std::clamp(point.x, rect.left, rect.right),
                    point.y - std::clamp(point.y, rect.top, rect.bottom));
}

float distance(Point point, const Chart::Box& box) { return distance(point, box.rect); }
float distance(Point point, const Chart::Label& label) { return distance(point, label.rect); }

float distance(Point point, const Chart::Line& line) {
  const Point way{line.to.x - line.from.x, line.to.y - line.from.y};
  const Point off{point.x - line.from.x, point.y - line.from.y};
  const float square = way.x * way.x + way.y * way.y;
  const float along = square == 0 ? 0 : std::clamp((off.x * way.x + off.y * way.y) / square, 0.0F, 1.0F);
  return std::hypot(off.x - along * way.x, off.y - along * way.y);
}

float distance(Point point, const Chart::Polygon& polygon) {
  Rect bounds{polygon.points[0].x, polygon.points[0].y, polygon.points[0].x, polygon.points[0].y};
  for (const Point corner : std::span{polygon.points}.first(polygon.corners)) {
    bounds = {std::min(bounds.left, corner.x), std::min(bounds.top, corner.y),
              std::max(bounds.right, corner.x), std::max(bounds.bottom, corner.y)};
  }
  return distance(point, bounds);
}

}  // namespace

std::optional<std::size_t> hit_test(const Chart& chart, Point point, float reach) {
  std::optional<std::size_t> nearest;
  // Searches in the order of painting, so that of two equally near shapes the upper one wins.
  const auto search = [&](const auto& shapes) {
    for (const auto& shape : shapes) {
      if (shape.record == kNoRecord || distance(point, shape) > reach) continue;
      reach = distance(point, shape);
      nearest = shape.record;
    }
  };
  search(chart.boxes);
  search(chart.lines);
  search(chart.polygons);
  search(chart.labels);
  return nearest;
}

}  // namespace zksim
