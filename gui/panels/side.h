#pragma once

#include "gui/app/intent.h"
#include "gui/app/view.h"

namespace zksim::gui {

/// The tabs beside the stage, and the one that is chosen.
[[nodiscard]] Intent draw_side(const View& view);

}  // namespace zksim::gui
