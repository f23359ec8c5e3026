#include "sim/explain/wrap.h"

#include <utf8proc.h>

namespace zksim {
namespace {

struct Glyph {
  std::size_t bytes = 1;
  std::size_t columns = 1;
  bool opens = false;
  bool closes = false;
};

Glyph first_glyph(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (bytes < 0) return {};
  const utf8proc_category_t category = utf8proc_category(code);
  return {.bytes = static_cast<std::size_t>(bytes),
          .columns = static_cast<std::size_t>(utf8proc_charwidth(code)),
          .opens = category == UTF8PROC_CATEGORY_PS,
          .closes = category == UTF8PROC_CATEGORY_PE || category == UTF8PROC_CATEGORY_PO};
}

/// The length of the longest start of `text` that fits and ends at a break, or else of the shortest that ends
/// at one.
std::size_t line_length(std::string_view text, std::size_t width) {
  std::size_t last_break = 0;
  std::size_t used = 0;
  Glyph before;
  for (std::size_t at = 0; at < text.size();) {
    const Glyph glyph = first_glyph(text.substr(at));
    const bool beside_wide = before.columns > 1 || glyph.columns > 1;
    if (text[at] == ' ' || (beside_wide && glyph.columns > 0 && !glyph.closes && !before.opens))
      last_break = at;
    used += glyph.columns;
    if (used > width && last_break > 0) return last_break;
    at += glyph.bytes;
    before = glyph;
  }
  return text.size();
}

}  // namespace

std::size_t columns(std::string_view text) {
  std::size_t total = 0;
  while (!text.empty()) {
    const Glyph glyph = first_glyph(text);
    total += glyph.columns;
    text.remove_prefix(glyph.bytes);
  }
  return total;
}

std::vector<std::string_view> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string_view> lines;
  do {
    std::string_view line = text.substr(0, line_length(text, width));
    text.remove_prefix(line.size());
    while (line.ends_with(' ')) line.remove_suffix(1);
    while (text.starts_with(' ')) text.remove_prefix(1);
    lines.push_back(line);
  } while (!text.empty());
  return lines;
}

}  // namespace zksim
