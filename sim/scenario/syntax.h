#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "sim/scenario/mistakes.h"

// Scanning JSON with comments, and explaining its syntax errors in plain words.
namespace zksim {

/// The offset of the first thing from `offset` on that is neither white space nor a comment.
[[nodiscard]] std::size_t skip_blank(std::string_view text, std::size_t offset);

/// As `skip_blank`, but it also skips one comma or colon.
[[nodiscard]] std::size_t next_token(std::string_view text, std::size_t offset);

/// Gives up at the first byte that is not UTF-8 text.
void require_utf8(std::string_view text, Mistakes& mistakes);

struct SyntaxError {
  std::size_t last_begin = 0;  // the last key, value or bracket that was read
  std::size_t last_end = 0;
  std::size_t stopped = 0;              // how many bytes the parser had read
  std::string report;                   // the parser's own
  std::optional<std::size_t> unclosed;  // the innermost open bracket
  std::optional<std::size_t> item;      // the innermost open object that is in a list, such as a step
};

/// Adds the mistake and overwrites it with what was meant, keeping all offsets. Where that is not plain,
/// it empties the list's item that holds the mistake; or else gives up.
void repair_syntax(std::string& text, const SyntaxError& error, Mistakes& mistakes);

}  // namespace zksim
