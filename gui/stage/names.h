#pragma once

#include <string>

#include "gui/app/view.h"

namespace zksim::gui {

/// "s2", or just "server" if there is only one.
[[nodiscard]] std::string server_title(const View& view, ServerId server);
[[nodiscard]] std::string thing_name(const View& view, const Thing& thing);
[[nodiscard]] std::string callback_name(const View& view, const Callback& callback);

}  // namespace zksim::gui
