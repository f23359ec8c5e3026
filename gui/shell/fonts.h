#pragma once

#include <imgui.h>

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "gui/draw/face.h"
#include "gui/shell/font_finder.h"
#include "gui/shell/imgui_version.h"

namespace zksim::gui {

/// The glyph atlas. It holds only the characters that have been asked for: all of Chinese would take seconds.
class Fonts {
 public:
  explicit Fonts(std::unique_ptr<FontFinder> finder);

  /// Looks for each character afresh, as after a font has been added.
  void reset();

  /// The font for drawing `text`. Characters that it lacks make the atlas stale.
  [[nodiscard]] ImFont* get(Face face, std::string_view text = {});
  void set_scale(float pixels_per_point);

  /// A frame that leaves the atlas stale is drawn again and never shown.
  [[nodiscard]] bool stale() const { return stale_; }
  /// The characters asked for so far that no installed font can draw.
  [[nodiscard]] const std::set<std::uint32_t>& missing() const { return missing_; }
  /// Builds the atlas anew. Call it only between frames.
  void rebuild();

 private:
  struct Loaded {
    std::bitset<IM_UNICODE_CODEPOINT_MAX + 1> asked;
    std::vector<FontPart> parts;
    std::map<ImWchar, PaintedGlyph> painted;
    ImFont* font = nullptr;
  };

  void add(Face face, ImWchar character);

  std::unique_ptr<FontFinder> finder_;
  std::array<Loaded, kFaces.size()> faces_;
  std::set<std::uint32_t> missing_;
  float scale_ = 1;
  bool stale_ = true;
};

}  // namespace zksim::gui
