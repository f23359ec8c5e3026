#include "sim/text/wrap.h"

#include <utf8proc.h>

namespace zksim {
namespace {

struct Glyph {
  std::string_view bytes;
  std::size_t columns = 1;
};

Glyph first_glyph(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) < 0x80) return {text.substr(0, 1)};
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (size < 0) return {text.substr(0, 1)};
  return {text.substr(0, static_cast<std::size_t>(size)), static_cast<std::size_t>(utf8proc_charwidth(code))};
}

bool is_among(std::string_view characters, const Glyph& glyph) {
  return characters.find(glyph.bytes) != std::string_view::npos;
}

bool may_break(const Glyph& before, const Glyph& after) {
  if (before.bytes.empty() || after.bytes == " " || after.columns == 0) return false;
  const bool beside_wide = before.columns > 1 || after.columns > 1;
  if (!beside_wide) return before.bytes == " ";
  return !is_among("，。、；：！？）」』】》〉…,.;:!?)]”", after) && !is_among("（「『【《〈([“", before);
}

std::size_t line_length(std::string_view text, float width, const WidthOf& width_of) {
  std::size_t last_break = 0;
  std::size_t at = 0;
  float used = 0;
  for (Glyph before; at < text.size() && text[at] != '\n'; at += before.bytes.size()) {
    const Glyph glyph = first_glyph(text.substr(at));
    if (may_break(before, glyph)) last_break = at;
    used += width_of(glyph.bytes);
    if (used > width && glyph.bytes != " " && at > 0) return last_break > 0 ? last_break : at;
    before = glyph;
  }
  return at;
}

}  // namespace

std::size_t columns(std::string_view text) {
  std::size_t total = 0;
  while (!text.empty()) {
    const Glyph glyph = first_glyph(text);
    total += glyph.columns;
    text.remove_prefix(glyph.bytes.size());
  }
  return total;
}

std::vector<std::string_view> wrapped(std::string_view text, float width, const WidthOf& width_of) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, line_length(text, width, width_of));
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
    text.remove_prefix(line.size());
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

std::vector<std::string_view> wrapped(std::string_view text, std::size_t width) {
  return wrapped(text, static_cast<float>(width),
                 [](std::string_view character) { return static_cast<float>(columns(character)); });
}

}  // namespace zksim
