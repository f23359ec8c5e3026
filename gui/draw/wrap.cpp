#include "gui/draw/wrap.h"

#include "sim/io/text.h"

namespace zksim::gui {
namespace {

std::string_view first_character(std::string_view text) {
  std::size_t size = 1;
  while (size < text.size() && !starts_character(text[size])) ++size;
  return text.substr(0, size);
}

/// From U+2E80 on come the scripts that are written without spaces. UTF-8 sorts as its code points do.
bool is_wide(std::string_view character) { return character >= "\u2E80"; }

bool is_among(std::string_view characters, std::string_view character) {
  return characters.find(character) != std::string_view::npos;
}

bool may_break(std::string_view before, std::string_view after) {
  if (before.empty() || after == " ") return false;
  if (is_among("，。、；：！？）」』】》〉…", after) || is_among("（「『【《〈([“", before)) return false;
  return before == " " || ((is_wide(before) || is_wide(after)) && !is_among(",.;:!?)]”", after));
}

std::size_t line_length(std::string_view text, float width, const WidthOf& width_of) {
  std::size_t last_break = 0;
  std::size_t at = 0;
  float used = 0;
  for (std::string_view before; at < text.size() && text[at] != '\n';) {
    const std::string_view character = first_character(text.substr(at));
    if (may_break(before, character)) last_break = at;
    used += width_of(character);
    if (used > width && character != " " && at > 0) return last_break > 0 ? last_break : at;
    at += character.size();
    before = character;
  }
  return at;
}

}  // namespace

std::vector<std::string_view> wrap(std::string_view text, float width, const WidthOf& width_of) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, line_length(text, width, width_of));
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
    text.remove_prefix(line.size());
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

}  // namespace zksim::gui
