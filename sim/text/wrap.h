#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

namespace zksim {

/// The width of a text in a terminal, where a Chinese character takes two columns.
[[nodiscard]] std::size_t columns(std::string_view text);

using WidthOf = std::function<float(std::string_view character)>;

/// The lines of `text`, as views into it. They end at \n, at spaces and beside Chinese characters, but not
/// before a closing mark or after an opening one. A word wider than the line is cut.
[[nodiscard]] std::vector<std::string_view> wrapped(std::string_view text, float width,
                                                    const WidthOf& width_of);
/// The same for a width in columns.
[[nodiscard]] std::vector<std::string_view> wrapped(std::string_view text, std::size_t width);

}  // namespace zksim
