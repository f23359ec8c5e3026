#pragma once

#include <imgui.h>

#include <list>
#include <span>
#include <string_view>
#include <vector>

#include "gui/draw/geometry.h"
#include "gui/shell/font_finder.h"
#include "gui/shell/input.h"

// All that differs between releases of Dear ImGui, and all use of its internals, which any release may
// change.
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
  /// The glyph must live until `upload`.
  void add(ImFont& font, ImWchar character, const PaintedGlyph& glyph) {
    painted_.push_back({&font, character, &glyph});
  }
  void upload();

 private:
  struct Painted {
    ImFont* font;
    ImWchar character;
    const PaintedGlyph* glyph;
  };

  ImFont* add(const FontPart& part, float points, ImFontConfig& config);

  float scale_;
  std::vector<Painted> painted_;            // only the web build has any, and its ImGui is the older one
  std::list<std::vector<ImWchar>> ranges_;  // ImGui reads them in `upload`
};

/// Draws text from `start` on its baseline, in whole pixels so that it stays sharp.
void add_text(ImDrawList& list, ImFont& font, Point start, ImU32 colour, std::string_view text);
[[nodiscard]] float text_width(ImFont& font, std::string_view text);
/// Removes the text's first character, and gives it as ImGui will read it.
[[nodiscard]] ImWchar take_character(std::string_view& text);

/// Call this after the back end's NewFrame, which would give ImGui only the mouse's latest state.
void set_mouse(Point place, bool left, bool right);
/// Call this after passing on a key, which may be some frames old: a back end tells of the modifiers of now.
void set_modifiers(Modifiers held);

/// Describes the ImGui window that is being drawn.
struct CurrentWindow {
  const char* layer = nullptr;  // the name of its outermost parent
  bool scrolls_horizontally = false;
  bool scrolls_vertically = false;
};
[[nodiscard]] CurrentWindow current_window();
void bring_window_to_front();
/// Puts the cursor back at `cursor`, and lets nothing that was placed so far count as content to scroll.
void restart_content(ImVec2 cursor);

/// Over how many points the edges of shapes are smoothed.
void set_fringe(ImDrawList& list, float points);
[[nodiscard]] std::span<const ImVec2> path_of(const ImDrawList& list);
void stroke_path(ImDrawList& list, ImU32 colour, float width, ImDrawFlags flags = ImDrawFlags_None);

}  // namespace zksim::gui
