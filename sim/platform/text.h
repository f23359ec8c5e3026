#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

/// Without their line feeds. One at the end of the text starts no further line.
[[nodiscard]] std::vector<std::string_view> split_lines(std::string_view text);

/// The text as a decimal number; nothing if any of it is not part of one, or if it does not fit.
template <class Number>
[[nodiscard]] std::optional<Number> whole_number(std::string_view text) {
  Number number = 0;
  const char* end = text.data() + text.size();
  const auto read = std::from_chars(text.data(), end, number);
  return read.ec == std::errc{} && read.ptr == end ? std::optional{number} : std::nullopt;
}

/// The number in a name such as "s2" or "worker-12": from 1 to `most`, with no zero in front. Else 0.
[[nodiscard]] std::uint32_t ordinal(std::string_view digits, std::uint32_t most);

/// The word that `typed` was probably meant to be, if one is close. Case, '_' and '-' count for nothing.
[[nodiscard]] std::optional<std::string_view> nearest_word(std::string_view typed,
                                                           std::span<const std::string_view> words);

/// `; did you mean "getData"?`, or else `; expected one of a, b, c`. To follow "unknown op "x"".
[[nodiscard]] std::string suggestion(std::string_view typed, std::span<const std::string_view> words);

}  // namespace zksim
