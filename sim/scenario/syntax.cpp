#include "sim/scenario/syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/platform/text.h"

namespace zksim {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool is_space(char letter) { return letter == ' ' || letter == '\n' || letter == '\t' || letter == '\r'; }

std::size_t line_end(std::string_view text, std::size_t offset) {
  return std::min(text.find_first_of("\r\n", offset), text.size());
}

/// The } that closes a list's item, or kNowhere if that is in doubt. The quotes may be what is broken, so
/// they are not looked at.
std::size_t item_end(std::string_view text, std::size_t begin) {
  std::string closers;
  for (std::size_t at = begin; at != kNowhere; at = text.find_first_of("{}[]", at + 1)) {
    if (text[at] == '{' || text[at] == '[') {
      closers += text[at] == '{' ? '}' : ']';
      continue;
    }
    if (text[at] != closers.back()) break;
    closers.pop_back();
    if (!closers.empty()) continue;
    const std::string_view next = text.substr(next_token(text, at + 1));
    return next.starts_with('{') || next.starts_with(']') ? at : kNowhere;
  }
  return kNowhere;
}

struct Lookalike {
  std::string_view typed;
  std::string_view meant;
  std::string_view message;
};

constexpr std::array kLookalikes{
    Lookalike{"，", ",", "a full-width comma; write a plain ,"},
    Lookalike{"：", ":", "a full-width colon; write a plain :"},
    Lookalike{"\u00A0", "", "a no-break space; write a plain space"},
    Lookalike{"\u3000", "", "a full-width space; write a plain space"},
    Lookalike{"\u200B", "", "an invisible zero-width space; remove it"},
    Lookalike{"−", "  -", "a typographic minus; write a plain -"},
    Lookalike{kByteOrderMark, "", "a byte-order mark inside the text; remove it"},
    Lookalike{"True", "true", "write true, in small letters"},
    Lookalike{"False", "false", "write false, in small letters"},
    Lookalike{",", "", "one comma too many"},
};

constexpr std::array<std::string_view, 8> kQuotes{"\"", "“", "”", "„", "＂", "'", "‘", "’"};
constexpr std::string_view kCurlyQuote = "a curly quote; write straight double quotes (\")";

class SyntaxRepairer {
 public:
  SyntaxRepairer(std::string& text, const SyntaxError& error, Mistakes& mistakes)
      : text_{text}, error_{error}, mistakes_{mistakes} {}

  void repair() {
    if (at_ == text_.size()) mistakes_.give_up(error_.unclosed.value_or(0), ends_early());
    if (trailing_comma() || curly_end() || other_quotes() || lookalike() || hash_comment() ||
        missing_comma()) {
      return;
    }
    const bool in_string = text_[at_] == '"' && reported("invalid string");
    skipped(in_string && !unclosed_string() ? error_.stopped - 1 : at_, cause());
  }

 private:
  [[nodiscard]] std::string_view from(std::size_t offset) const {
    return std::string_view{text_}.substr(offset);
  }
  [[nodiscard]] bool reported(std::string_view words) const { return error_.report.find(words) != kNowhere; }
  [[nodiscard]] bool unclosed_string() const {
    return reported("missing closing quote") || reported("U+000A (LF)") || reported("U+000D (CR)");
  }

  void overwrite(std::size_t offset, std::size_t bytes, std::string_view with) {
    text_.replace(offset, bytes, std::string{with} + std::string(bytes - with.size(), ' '));
  }

  bool repaired(std::size_t offset, std::size_t bytes, std::string_view with, std::string_view message) {
    mistakes_.add(offset, std::string{message});
    overwrite(offset, bytes, with);
    return true;
  }

  /// Nothing else depends on what one item of a list holds, so the rest can be read without it.
  bool skipped(std::size_t offset, std::string message) {
    const std::size_t end = error_.item ? item_end(text_, *error_.item) : kNowhere;
    if (end == kNowhere || end < offset) mistakes_.give_up(offset, std::move(message));
    mistakes_.add(offset, std::move(message));
    mistakes_.suppress(*error_.item);
    overwrite(*error_.item + 1, end - *error_.item - 1, "");
    return true;
  }

  [[nodiscard]] std::string ends_early() const {
    if (!error_.unclosed)
      return error_.last_end == 0 ? "there is no JSON here" : "nothing may follow the last }";
    return fmt::format("this {} is never closed", text_[*error_.unclosed]);
  }

  bool trailing_comma() {
    if (text_[separator_] != ',' || (text_[at_] != '}' && text_[at_] != ']')) return false;
    return repaired(separator_, 1, "", fmt::format("a trailing comma before {}; remove it", text_[at_]));
  }

  /// A string that opens straight and closes curly runs on, so the parser stops inside it or just after it.
  bool curly_end() {
    const bool inside = text_[at_] == '"' && unclosed_string();
    const std::size_t begin = inside ? at_ : error_.last_begin;
    const std::string_view run = from(begin).substr(0, (inside ? error_.stopped : error_.last_end) - begin);
    const std::size_t curly = run.find("”");
    if (!run.starts_with('"') || curly == kNowhere || run.find("“") < curly) return false;
    return repaired(begin + curly, std::string_view{"”"}.size(), "\"", kCurlyQuote);
  }

  [[nodiscard]] std::string_view quote_at(std::size_t offset) const {
    for (const std::string_view quote : kQuotes) {
      if (from(offset).starts_with(quote)) return quote;
    }
    return {};
  }

  bool other_quotes() {
    const std::string_view opening = quote_at(at_);
    if (opening.empty() || opening == "\"") return false;
    const std::string message{opening == "'" ? "single quotes; write double quotes (\")" : kCurlyQuote};
    const auto is_single = [](std::string_view quote) {
      return quote == "'" || quote == "‘" || quote == "’";
    };
    const std::size_t stop = line_end(text_, at_);
    for (std::size_t end = at_ + opening.size(); end < stop; ++end) {
      const std::string_view closing = quote_at(end);
      if (closing.empty() || is_single(closing) != is_single(opening)) continue;
      overwrite(end, closing.size(), "\"");
      return repaired(at_, opening.size(), std::string(opening.size() - 1, ' ') + '"', message);
    }
    return skipped(at_, message);
  }

  bool lookalike() {
    for (const auto& [typed, meant, message] : kLookalikes) {
      if (from(at_).starts_with(typed)) return repaired(at_, typed.size(), meant, message);
    }
    return false;
  }

  bool hash_comment() {
    return text_[at_] == '#' &&
           repaired(at_, line_end(text_, at_) - at_, "", "a comment starts with //, not #");
  }

  bool missing_comma() {
    const bool after_value = reported("expected ']'") || reported("expected '}'");
    const bool before_value = text_[at_] == '"' || text_[at_] == '{' || text_[at_] == '[';
    if (!after_value || !before_value || separator_ != at_) return false;
    constexpr std::string_view kMessage = "a comma is missing here";
    // After an object's last value, a bracket is not a new member: the object was never closed.
    if (reported("expected '}'") && text_[at_] != '"') {
      mistakes_.give_up(error_.last_end, "a } or a comma is missing here");
    }
    if (!is_space(text_[error_.last_end])) return skipped(error_.last_end, std::string{kMessage});
    return repaired(error_.last_end, 1, ",", kMessage);
  }

  [[nodiscard]] std::string cause() const {
    const std::string_view token = from(at_).substr(0, from(at_).find_first_of(" \t\r\n,:]}", 1));
    if (token.starts_with("/*")) return "this comment is never closed";
    if (token.starts_with("```")) return "a Markdown fence; keep only the lines between the two ```";
    if (reported("expected end of input")) return "nothing may follow the last }; a file holds one scenario";
    if (unclosed_string()) return "this string is not closed on its line; for a line break, write \\n";
    if (reported("backslash")) return "a backslash starts an escape; for the character itself, write \\\\";
    if (reported("control character")) return "a control character in a string; write it as \\t or \\u001b";
    if (reported("invalid string")) return "a \\u escape that is not a whole character";
    if (reported("number overflow")) return "this number is too large";
    if (token == "NaN" || token == "Infinity" || token == "-Infinity")
      return fmt::format("JSON has no {}; write a finite number", token);
    if (reported("expected ':'")) return "a colon is missing before this";
    const bool is_word = std::string_view{"\"{}[]:"}.find(token.front()) == kNowhere;
    if (is_word && error_.unclosed &&
        (separator_ != at_ || text_[error_.last_begin] == '[' || text_[error_.last_begin] == '{')) {
      return fmt::format("a key or a word needs double quotes: write {}", cited(token));
    }
    if (!error_.unclosed) return fmt::format("this is not JSON: it starts with {}", cited(token));
    return fmt::format("unexpected {} inside the {} of line {}", cited(token), text_[*error_.unclosed],
                       mistakes_.place(*error_.unclosed).line);
  }

  std::string& text_;
  const SyntaxError& error_;
  Mistakes& mistakes_;
  std::size_t separator_ = skip_blank(text_, error_.last_end);  // the comma or colon, if there is one
  std::size_t at_ = next_token(text_, error_.last_end);         // what the parser could not take
};

}  // namespace

std::size_t skip_blank(std::string_view text, std::size_t offset) {
  if (offset == 0 && text.starts_with(kByteOrderMark)) offset = kByteOrderMark.size();
  for (;;) {
    while (offset < text.size() && is_space(text[offset])) ++offset;
    if (offset + 1 >= text.size() || text[offset] != '/') return offset;
    const std::size_t block_end = text[offset + 1] == '*' ? text.find("*/", offset + 2) : kNowhere;
    if (text[offset + 1] != '/' && block_end == kNowhere) return offset;
    offset = block_end == kNowhere ? line_end(text, offset) : block_end + 2;
  }
}

std::size_t next_token(std::string_view text, std::size_t offset) {
  offset = skip_blank(text, offset);
  const bool separator = offset < text.size() && (text[offset] == ',' || text[offset] == ':');
  return separator ? skip_blank(text, offset + 1) : offset;
}

void require_utf8(std::string_view text, Mistakes& mistakes) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    mistakes.give_up(0, "this file is UTF-16; save it as UTF-8");
  }
  if (const auto offset = first_bad_byte(text)) {
    mistakes.give_up(*offset, fmt::format("byte 0x{:02X} is not UTF-8; save the file as UTF-8",
                                          static_cast<unsigned char>(text[*offset])));
  }
  if (const std::size_t offset = text.find('\0'); offset != kNowhere) {
    mistakes.give_up(offset, "a zero byte, as in UTF-16 or a binary file; save the file as UTF-8");
  }
}

void repair_syntax(std::string& text, const SyntaxError& error, Mistakes& mistakes) {
  SyntaxRepairer{text, error, mistakes}.repair();
}

}  // namespace zksim
