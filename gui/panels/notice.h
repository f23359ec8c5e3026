#pragma once

#include "gui/app/app.h"

namespace zksim::gui {

[[nodiscard]] Intent draw_notice(const Notice& notice, const View& view);

}  // namespace zksim::gui
