#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

// Enumerations whose values have names, or whole rows of traits.
namespace zksim {

/// The words for an enumeration's values, in their order.
template <class Enum>
inline constexpr auto kWords = nullptr;

template <class... Text>
constexpr auto words(Text... text) {
  return std::array{std::string_view{text}...};
}

template <class Enum>
[[nodiscard]] constexpr std::string_view word(Enum value) {
  return kWords<Enum>[static_cast<std::size_t>(value)];
}

template <class Enum>
[[nodiscard]] constexpr std::optional<Enum> from_word(std::string_view text) {
  for (std::size_t i = 0; i < kWords<Enum>.size(); ++i) {
    if (kWords<Enum>[i] == text) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

/// Every value of an enumeration that has words.
template <class Enum>
inline constexpr auto kValues = [] {
  std::array<Enum, kWords<Enum>.size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}();

/// The words of an enumeration with a table of traits. `row` is a switch without a default, so that the
/// compiler names a value that it lacks; past the last value it returns a row whose `word` is empty.
template <class Enum, auto row, class... Text>
constexpr auto words_of(Text... so_far) {
  constexpr std::string_view kNext = row(static_cast<Enum>(sizeof...(Text))).word;
  if constexpr (kNext.empty()) {
    return words(so_far...);
  } else {
    return words_of<Enum, row>(so_far..., kNext);
  }
}

}  // namespace zksim
