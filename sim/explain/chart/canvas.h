#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "sim/explain/chart/chart.h"
#include "sim/explain/chart/timeline.h"

// The surface that the sequence chart is drawn on: it collects shapes, and keeps labels from overlapping.
namespace zksim {

/// Tracks which parts of a viewport are taken, in small squares. A square that is partly taken counts as
/// taken.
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

/// How a mark's shapes are drawn.
struct MarkStyle {
  Ink ink{};
  float opacity = 1;
  std::size_t record = kNoRecord;
  bool in_progress = false;  // it spans the playhead, so its part to the right is faint
};

/// A place that a label may take.
struct LabelAnchor {
  Point at;         // y is the middle of the text
  float align = 0;  // 0: `at` is its left end; 1: its right end
};

/// Adds shapes to a chart: cuts them to the plot, and keeps labels apart. Lengths other than those in
/// Points and Rects are in units.
class Canvas {
 public:
  Canvas(Chart& chart, const Viewport& view, const Measure& measure, const Timeline& timeline);

  [[nodiscard]] double x(double position) const {
    return chart_.plot.left + (position - chart_.from) * chart_.pixels_per_unit;
  }
  /// Like `x`, but clamped near the plot so that a float can hold it.
  [[nodiscard]] float near_x(double position) const;
  [[nodiscard]] float pixels(float units) const { return units * view_.scale; }
  [[nodiscard]] const Rect& plot() const { return chart_.plot; }
  [[nodiscard]] MarkStyle style(const Mark& mark) const;

  /// `from` and `to` are positions along the axis.
  void line(double from, float from_y, double to, float to_y, const MarkStyle& style, float width,
            float dash = 0);
  void box(Rect rect, const MarkStyle& style, float fill, float outline = 0, float radius = 0);
  /// The shape of a phase, which `symbol` gives as a character.
  void symbol(Point at, Phase phase, const MarkStyle& style, float radius);
  void arrowhead(Point from, Point tip, const MarkStyle& style);
  void playhead();

  /// Whether any label could start there: a quick test before its text is built.
  [[nodiscard]] bool has_room(LabelAnchor anchor) const;
  /// Puts the label at the first anchor where it fits whole. Returns false if there is none.
  bool label(MarkLabel label, std::initializer_list<LabelAnchor> anchors, const MarkStyle& style);
  /// Shortens the label to fit `room`, and draws no backing behind it.
  void label_within(MarkLabel label, Rect room, const MarkStyle& style);
  void reserve(const Rect& rect) { taken_.take(rect); }
  /// Call this once the arrows are drawn. Labels that no arrow crosses lose their backing, and later labels
  /// keep clear of the arrows.
  void avoid_arrows();

  /// Visits the marks in view. Where they are too dense it visits one for each few pixels, and shades the
  /// lane at `y` for the others.
  template <class Visit>
  void for_each_in_view(const Track& track, float y, Visit visit);

 private:
  static constexpr float kSparse = 9;  // the least mean distance between marks that are all drawn
  static constexpr float kCell = 28;
  static constexpr std::ptrdiff_t kFewMarks = 24;

  void polygon(std::initializer_list<Point> offsets, Point at, float radius, const MarkStyle& style);
  void shade(double from, double to, float y, const Mark& mark);

  Chart& chart_;
  const Viewport& view_;
  const Measure& measure_;
  double left_;  // the positions in view
  double right_;
  double now_x_;
  SquareGrid taken_;
  bool backs_labels_ = true;
};

template <class Visit>
void Canvas::for_each_in_view(const Track& track, float y, Visit visit) {
  const auto starting_at = [&](auto begin, double position) {
    return std::partition_point(begin, track.end(), [&](const Mark& mark) { return mark.from < position; });
  };
  const auto reaching =
      std::ranges::partition_point(track, [&](const Mark& mark) { return mark.reach < left_; });
  auto next = starting_at(reaching, left_);
  const auto end = starting_at(next, right_);
  // Of the marks that begin left of the view, visit the earliest that reaches into it and the latest few.
  if (next - reaching > kFewMarks) visit(*reaching);
  for (auto mark = next - std::min(next - reaching, kFewMarks); mark != next; ++mark) {
    if (mark->to >= left_) visit(*mark);
  }
  const bool sparse = static_cast<float>(end - next) * pixels(kSparse) <= plot().right - plot().left;
  const double cell = pixels(kCell) / chart_.pixels_per_unit;
  while (next < end) {
    visit(*next);
    // Cells are fixed to the axis, so that panning does not change which marks stand for the rest.
    const auto after = sparse ? next + 1 : starting_at(next + 1, (std::floor(next->from / cell) + 1) * cell);
    if (after - next > 1) shade(next->from, (after - 1)->to, y, *next);
    next = after;
  }
}

}  // namespace zksim
