#include "gui/panels/chart_painter.h"

#include <array>

#include "gui/draw/text.h"

namespace zksim::gui {
namespace {

/// The nearest that the window has loaded.
Face face_for(Typeface face, float size) {
  if (face == Typeface::Mono) return Face::MonoSmall;
  return size > spec(Face::Small).em ? Face::Body : Face::Small;
}

}  // namespace

float chart_text_width(std::string_view text, Typeface face, float size) {
  return width_of(text, face_for(face, size));
}

Box placed(const Rect& rect, Point origin) {
  return {origin.x + rect.left, origin.y + rect.top, origin.x + rect.right, origin.y + rect.bottom};
}

void paint(const Chart& chart, Point origin) {
  for (const Chart::Box& box : chart.boxes) {
    if (box.fill > 0) fill(placed(box.rect, origin), {box.ink, box.fill}, box.radius);
    if (box.outline > 0) outline(placed(box.rect, origin), {box.ink, box.outline}, box.radius);
  }
  for (const Chart::Line& stroke : chart.lines) {
    line(origin + stroke.from, origin + stroke.to, {stroke.ink, stroke.opacity}, stroke.width, stroke.dash);
  }
  for (const Chart::Polygon& shape : chart.polygons) {
    std::array<Point, std::tuple_size_v<decltype(shape.points)>> corners;
    for (std::size_t i = 0; i < shape.corners; ++i) corners[i] = origin + shape.points[i];
    polygon(std::span{corners}.first(shape.corners), {shape.ink, shape.opacity});
  }
  for (const Chart::Label& words : chart.labels) {
    if (words.backed) fill(placed(words.rect, origin), Ink::Panel);
    label(placed(words.rect, origin), words.text,
          {face_for(words.face, words.size), {words.ink, words.opacity}});
  }
}

}  // namespace zksim::gui
