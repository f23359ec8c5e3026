#include "sim/script/literals.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/platform/text.h"

namespace zksim {
namespace {

constexpr auto kFields =
    words("czxid", "mzxid", "pzxid", "version", "cversion", "numChildren", "ephemeralOwner");
constexpr std::uint32_t kZxids = 0b0000111;
constexpr std::uint32_t kVersions = 0b0011000;
constexpr std::uint32_t kOwner = 0b1000000;
constexpr std::uint32_t kSessionId = 0b10000000;

constexpr auto kKeywords =
    words("and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
          "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while");

bool continues_word(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_';
}

}  // namespace

bool mentions(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !continues_word(text[at - 1])) && (end == text.size() || !continues_word(text[end])))
      return true;
  }
  return false;
}

StatView::StatView(std::string_view text) : fields_{mentions(text, "sessionId") ? kSessionId : 0} {
  for (std::size_t i = 0; i < kFields.size(); ++i) {
    if (mentions(text, kFields[i])) fields_ |= 1U << i;
  }
}

std::string StatView::literal(const Stat& stat) const {
  const auto number = [](Zxid zxid) { return static_cast<std::int64_t>(zxid); };
  const std::array<std::int64_t, kFields.size()> values{number(stat.czxid),
                                                        number(stat.mzxid),
                                                        number(stat.pzxid),
                                                        stat.version,
                                                        stat.cversion(),
                                                        stat.num_children,
                                                        session_number(stat.ephemeral_owner)};
  std::string text = "{";
  for (std::size_t i = 0; i < kFields.size(); ++i) {
    if ((fields_ >> i & 1U) != 0)
      text += fmt::format("{}{} = {}", text.size() > 1 ? ", " : "", kFields[i], values[i]);
  }
  return text + "}";
}

bool StatView::shows_zxids() const { return (fields_ & kZxids) != 0; }
bool StatView::shows_sessions() const { return (fields_ & (kOwner | kSessionId)) != 0; }
bool StatView::shows_versions() const { return (fields_ & kVersions) != 0; }

std::string lua_string_literal(std::string_view text) {
  const bool is_utf8 = !first_bad_byte(text);
  std::string quoted = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || byte == 0x7F || (byte > 0x7F && !is_utf8)) {
      quoted += fmt::format("\\{:03}", byte);
      continue;
    }
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string lua_key_literal(std::string_view text) {
  const bool is_name = !text.empty() && (text[0] < '0' || text[0] > '9') &&
                       std::all_of(text.begin(), text.end(), continues_word) &&
                       std::find(kKeywords.begin(), kKeywords.end(), text) == kKeywords.end();
  return is_name ? std::string{text} : "[" + lua_string_literal(text) + "]";
}

std::string lua_names_literal(const std::vector<PathId>& nodes, const Pool& pool) {
  std::vector<std::string_view> names;
  names.reserve(nodes.size());
  for (const PathId node : nodes) names.push_back(pool.name(node));
  std::sort(names.begin(), names.end());
  std::string text = "{";
  for (const std::string_view name : names)
    text.append(text.size() > 1 ? ", " : "").append(lua_string_literal(name));
  return text + "}";
}

}  // namespace zksim
