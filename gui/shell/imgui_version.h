#pragma once

#include <imgui.h>

#include <list>
#include <string_view>
#include <vector>

#include "gui/draw/geometry.h"
#include "gui/shell/font_finder.h"

// What Dear ImGui 1.86 does in a way of its own. Later releases queue input and load glyphs by themselves.
namespace zksim::gui {

/// The characters that a face takes from one font.
struct FontPart {
  const FontFile* file = nullptr;
  std::vector<ImWchar> characters;
};

/// Replaces all of ImGui's fonts.
class AtlasBuilder {
 public:
  explicit AtlasBuilder(float pixels_per_point);
  ImFont* add(const std::vector<FontPart>& parts, float em);
  void upload();

 private:
  float scale_;
  std::list<std::vector<ImWchar>> ranges_;  // ImGui reads them in `upload`
};

/// Draws text from `start` on its baseline, in whole pixels so that it stays sharp.
void add_text(ImDrawList& list, const ImFont& font, Point start, ImU32 colour, std::string_view text);
[[nodiscard]] float text_width(const ImFont& font, std::string_view text);

/// After the back end's NewFrame, which would have ImGui see only the mouse's latest state.
void set_mouse(Point place, bool left, bool right);

}  // namespace zksim::gui
