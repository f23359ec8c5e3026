#include "gui/draw/shapes.h"

#include <imgui.h>

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "gui/draw/ui.h"
#include "gui/shell/imgui_version.h"

namespace zksim::gui {
namespace {

ImVec2 vec(Point point) { return {point.x, point.y}; }

float pixels_per_point() { return ImGui::GetIO().DisplayFramebufferScale.x; }

float snap(float length) { return std::round(length * pixels_per_point()) / pixels_per_point(); }

/// A stroke of whole pixels, so that it is sharp.
float stroke(float width) { return std::max(snap(width), 1 / pixels_per_point()); }

void trace(const Box& box, float radius, float inset) {
  draw_list().PathRect({snap(box.left) + inset, snap(box.top) + inset},
                       {snap(box.right) - inset, snap(box.bottom) - inset}, radius);
}

/// Strokes the draw list's path in dashes.
void dash_path(Colour colour, float width, float dash) {
  ImDrawList& list = draw_list();
  const std::vector<ImVec2> path{path_of(list).begin(), path_of(list).end()};
  list.PathClear();
  bool inked = true;
  float left = dash;  // how much of this dash or gap is left
  for (std::size_t i = 1; i < path.size(); ++i) {
    Point at{path[i - 1].x, path[i - 1].y};
    const Point end{path[i].x, path[i].y};
    for (float length = std::hypot(end.x - at.x, end.y - at.y); length > 0.01F;) {
      const float stride = std::min(left, length);
      const Point next = between(at, end, stride / length);
      if (inked) line(at, next, colour, width);
      at = next;
      length -= stride;
      left -= stride;
      if (left > 0.01F) continue;
      inked = !inked;
      left = dash;
    }
  }
}

void draw_path(Colour colour, float width, float dash) {
  if (dash > 0) return dash_path(colour, width, dash);
  stroke_path(draw_list(), colour.packed(), width);
}

}  // namespace

std::uint32_t Colour::packed() const {
  const Rgb rgb = colour(ink, ui().theme);
  return IM_COL32(rgb.red, rgb.green, rgb.blue, static_cast<unsigned>(std::clamp(opacity, 0.F, 1.F) * 255));
}

ImDrawList& draw_list() {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  set_fringe(list, 1 / pixels_per_point());  // one pixel, however large a point is
  return list;
}

void fill(const Box& box, Colour colour, float radius) {
  draw_list().AddRectFilled({snap(box.left), snap(box.top)}, {snap(box.right), snap(box.bottom)},
                            colour.packed(), radius);
}

void outline(const Box& box, Colour colour, float radius, float width) {
  trace(box, radius, stroke(width) / 2);
  stroke_path(draw_list(), colour.packed(), stroke(width), ImDrawFlags_Closed);
}

void dashed_outline(const Box& box, Colour colour, float radius) {
  trace(box, radius, stroke(1) / 2);
  draw_list().PathLineTo(ImVec2{path_of(draw_list()).front()});
  dash_path(colour, 1, 3.5F);
}

void line(Point from, Point to, Colour colour, float width, float dash) {
  if (dash == 0 && (from.x == to.x || from.y == to.y)) {
    const float wide = stroke(width);
    Box box{std::min(from.x, to.x), std::min(from.y, to.y), std::max(from.x, to.x), std::max(from.y, to.y)};
    if (from.y == to.y) box = {box.left, snap(from.y - wide / 2), box.right, snap(from.y - wide / 2) + wide};
    if (from.x == to.x) box = {snap(from.x - wide / 2), box.top, snap(from.x - wide / 2) + wide, box.bottom};
    return fill(box, colour);
  }
  draw_list().PathLineTo(vec(from));
  draw_list().PathLineTo(vec(to));
  draw_path(colour, width, dash);
}

void curve(Point from, Point to, Colour colour, float width, float dash) {
  const float middle = (from.x + to.x) / 2;
  draw_list().PathLineTo(vec(from));
  draw_list().PathBezierCubicCurveTo({middle, from.y}, {middle, to.y}, vec(to), 20);
  draw_path(colour, width, dash);
}

void polygon(std::span<const Point> corners, Colour colour) {
  for (const Point corner : corners) draw_list().PathLineTo(vec(corner));
  draw_list().PathFillConvex(colour.packed());
}

void disc(Point centre, float radius, Colour colour) {
  draw_list().AddCircleFilled(vec(centre), radius, colour.packed(), 28);
}

void arc(Point centre, float radius, float part, Colour colour, float width) {
  if (part <= 0) return;
  constexpr float kTop = -std::numbers::pi_v<float> / 2;
  draw_list().PathArcTo(vec(centre), radius, kTop, kTop + std::min(part, 1.F) * 2 * std::numbers::pi_v<float>,
                        28);
  draw_path(colour, width, 0);
}

void cross(Point centre, float size, Colour colour) {
  const Box box = Box::around(centre, size, size);
  line({box.left, box.top}, {box.right, box.bottom}, colour, size / 4);
  line({box.left, box.bottom}, {box.right, box.top}, colour, size / 4);
}

void tick(Point centre, float size, Colour colour) {
  for (const Point corner : {Point{-0.5F, 0}, Point{-0.15F, 0.35F}, Point{0.5F, -0.4F}}) {
    draw_list().PathLineTo(vec(centre + corner * size));
  }
  draw_path(colour, size / 5.5F, 0);
}

void arrowhead(Point centre, float size, Direction direction, Colour colour) {
  static constexpr std::array<Point, 4> kAhead{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
  const Point ahead = kAhead[static_cast<std::size_t>(direction)];
  const Point side = Point{-ahead.y, ahead.x} * (size / 2);
  const Point reach = ahead * (size * 0.44F);
  polygon(std::array{centre + reach, centre - reach + side, centre - reach - side}, colour);
}

void phase_mark(Point centre, float size, Phase phase, Colour colour) {
  const float half = size * 0.58F;
  switch (phase) {
    case Phase::None:
      return disc(centre, size / 4, colour);
    case Phase::Register:
      return disc(centre, size / 2, colour);
    case Phase::Trigger:
      return arrowhead(centre, size * 1.1F, Direction::Up, colour);
    case Phase::Remove:
      return arrowhead(centre, size * 1.1F, Direction::Down, colour);
    case Phase::CallBack:
      return fill(Box::around(centre, size * 0.9F, size * 0.9F), colour);
    case Phase::Session:
      return polygon(std::array{centre + Point{0, -half}, centre + Point{half, 0}, centre + Point{0, half},
                                centre + Point{-half, 0}},
                     colour);
    case Phase::Fault:
      return cross(centre, size * 0.9F, colour);
  }
}

Clip::Clip(const Box& box) { ImGui::PushClipRect({box.left, box.top}, {box.right, box.bottom}, true); }

Clip::~Clip() { ImGui::PopClipRect(); }

bool in_view(const Box& box) { return ImGui::IsRectVisible({box.left, box.top}, {box.right, box.bottom}); }

}  // namespace zksim::gui
