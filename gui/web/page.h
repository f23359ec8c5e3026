#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

// The one way out to the page's JavaScript. web/page/program.js carries calls both ways, as JSON.
namespace zksim::gui {

using PageValue = nlohmann::json;

/// Calls the page's function of this name, and returns its result or null.
PageValue ask_page(std::string_view name, const PageValue& arguments = PageValue::array());

/// Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string page_text(const PageValue& value);

}  // namespace zksim::gui
