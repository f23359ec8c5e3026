#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gui/draw/face.h"
#include "gui/draw/geometry.h"

namespace zksim::gui {

/// One font of a file.
struct FontFile {
  std::string* bytes = nullptr;
  int index = 0;
  float height_per_em = 0;  // ImGui sizes a font by its whole height; 0 if it cannot draw this one
  bool thin = false;        // ImGui draws a variable font at its default weight, which may be a hairline
};

[[nodiscard]] float height_per_em(const std::string& font_bytes, int index);
[[nodiscard]] bool has_glyph(const FontFile& font, char32_t character);

/// The picture of a character that is in no font file. Lengths are in pixels.
struct PaintedGlyph {
  Size size;
  Point corner;  // the picture's top left, from the pen's place on the baseline
  float advance = 0;
  std::vector<std::uint8_t> coverage;  // row by row
};

/// Knows which font draws a character.
class FontFinder {
 public:
  virtual ~FontFinder() = default;

  /// The best font that draws the character, or null if none does.
  [[nodiscard]] virtual const FontFile* find(const FaceSpec& face, char32_t character) = 0;
  /// For a character that no font draws, if the host has another way.
  [[nodiscard]] virtual std::optional<PaintedGlyph> paint(const FaceSpec& /*face*/, char32_t /*character*/,
                                                          float /*pixels_per_point*/) {
    return std::nullopt;
  }
};

}  // namespace zksim::gui
