#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

// Printable text on a grid of columns, as in a terminal.
namespace zksim {

/// A Chinese character takes two.
[[nodiscard]] std::size_t columns(std::string_view text);

/// The lines of `text`, as views into it. They break at spaces and between Chinese characters, but not before
/// a closing mark; a word longer than `width` stays whole.
[[nodiscard]] std::vector<std::string_view> wrapped(std::string_view text, std::size_t width);

}  // namespace zksim
