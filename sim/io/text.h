#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace zksim {

/// The text as one harmless line. Control characters and those that reorder a line become JSON's escapes
/// (\n, \u001b), and bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string printable(std::string_view text);

/// At most `characters` characters, the last being "…" if the text was longer.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t characters);

/// The offset of the first byte that is not UTF-8.
[[nodiscard]] std::optional<std::size_t> first_bad_byte(std::string_view text);

[[nodiscard]] constexpr bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// The word that `typed` was probably meant to be, if one is close. Case, '_' and '-' count for nothing.
[[nodiscard]] std::optional<std::string_view> nearest_word(std::string_view typed,
                                                           std::span<const std::string_view> words);

/// `; did you mean "getData"?`, or else `; expected one of a, b, c`. To follow "unknown op "x"".
[[nodiscard]] std::string suggestion(std::string_view typed, std::span<const std::string_view> words);

}  // namespace zksim
