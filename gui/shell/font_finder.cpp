#include "gui/shell/font_finder.h"

// ImGui's own reader of fonts, which its library does not export.
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <imstb_truetype.h>

namespace zksim::gui {
namespace {

std::optional<stbtt_fontinfo> font_info(const std::string& bytes, int index) {
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  const int offset = stbtt_GetFontOffsetForIndex(data, index);
  stbtt_fontinfo info{};
  if (offset < 0 || stbtt_InitFont(&info, data, offset) == 0) return std::nullopt;
  return info;
}

}  // namespace

float height_per_em(const std::string& font_bytes, int index) {
  const auto info = font_info(font_bytes, index);
  return info ? stbtt_ScaleForMappingEmToPixels(&*info, 1) / stbtt_ScaleForPixelHeight(&*info, 1) : 0;
}

bool has_glyph(const FontFile& font, char32_t character) {
  const auto info = font_info(*font.bytes, font.index);
  return info && stbtt_FindGlyphIndex(&*info, static_cast<int>(character)) != 0;
}

}  // namespace zksim::gui
