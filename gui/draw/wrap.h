#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace zksim::gui {

using WidthOf = std::function<float(std::string_view text)>;

/// Cuts UTF-8 text into lines: at "\n", at spaces, and between Chinese characters, though never before
/// closing punctuation or after opening. A word that is wider than a line is cut where it must be.
[[nodiscard]] std::vector<std::string_view> wrap(std::string_view text, float width, const WidthOf& width_of);

}  // namespace zksim::gui
