#pragma once

#include <cstdint>
#include <span>

#include "gui/draw/geometry.h"
#include "sim/explain/palette.h"

struct ImDrawList;

// Painting on the current ImGui window, in the theme's inks.
namespace zksim::gui {

struct Colour {
  Colour(Ink with = Ink::Text, float strength = 1) : ink{with}, opacity{strength} {}

  [[nodiscard]] std::uint32_t packed() const;

  Ink ink;
  float opacity;
};

[[nodiscard]] ImDrawList& draw_list();

void fill(const Box& box, Colour colour, float radius = 0);
void outline(const Box& box, Colour colour, float radius = 0, float width = 1);
void dashed_outline(const Box& box, Colour colour, float radius);
/// `dash` is the length of each dash and gap, or 0 for a solid line.
void line(Point from, Point to, Colour colour, float width = 1, float dash = 0);
/// An S-curve that is horizontal at both ends.
void curve(Point from, Point to, Colour colour, float width, float dash = 0);
/// The corners must be convex and in clockwise order.
void polygon(std::span<const Point> corners, Colour colour);
void disc(Point centre, float radius, Colour colour);
/// `part` of a ring, clockwise from the top.
void arc(Point centre, float radius, float part, Colour colour, float width);
void cross(Point centre, float size, Colour colour);
void tick(Point centre, float size, Colour colour);

enum class Direction : std::uint8_t { Left, Right, Up, Down };
void arrowhead(Point centre, float size, Direction direction, Colour colour);

/// Draws the phase's own shape, so that phases can be told apart without their colours.
void phase_mark(Point centre, float size, Phase phase, Colour colour);

/// While it lives, nothing is drawn or hovered outside the box.
class Clip {
 public:
  explicit Clip(const Box& box);
  ~Clip();
  Clip(const Clip&) = delete;
  Clip& operator=(const Clip&) = delete;
};

[[nodiscard]] bool in_view(const Box& box);

}  // namespace zksim::gui
