#pragma once

#include <cstdint>
#include <string_view>

#include "gui/draw/face.h"
#include "gui/draw/shapes.h"
#include "sim/text/catalogue.h"

// All words in the window go through here. Any bytes may be passed: they are shown as text, never read as a
// format or an ImGui label, and their glyphs are loaded when first met.
namespace zksim::gui {

enum class Align : std::uint8_t { Left, Centre, Right };

struct Pen {
  Face face = Face::Body;
  Colour colour = Ink::Text;
  Align align = Align::Left;
  bool struck = false;
};

inline const Pen kMuted{Face::Small, Ink::Muted};
inline const Pen kMono{Face::Mono};
inline const Pen kMonoMuted{Face::MonoSmall, Ink::Muted};

[[nodiscard]] float width_of(std::string_view text, Face face);

/// One line, centred between the box's top and bottom; returns where it went. Text that is too wide ends in
/// "…" (a path loses its middle), and is whole in a tooltip.
Box label(const Box& box, std::string_view text, const Pen& pen = {});
/// Like `label`, and cuts the text's width and `gap` from the left of `row`, or from the right if the pen
/// aligns there.
Box take_label(Box& row, std::string_view text, const Pen& pen = {}, float gap = 10);

/// Text of no colour, with its line ends kept.
[[nodiscard]] Text plain(std::string_view text);

[[nodiscard]] float paragraph_height(const Text& text, float width, Face face);
/// Wraps the text from the top of the box, with spans in their phases' colours. What does not fit is in a
/// tooltip.
void paragraph(const Box& box, const Text& text, const Pen& pen = {});

}  // namespace zksim::gui
