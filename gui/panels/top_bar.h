#pragma once

#include <string>

#include "gui/app/intent.h"
#include "gui/app/view.h"

namespace zksim::gui {

/// Its `title`, or else its file's name.
[[nodiscard]] std::string scenario_title(const View& view);

[[nodiscard]] Box phases_box(const View& view, const Box& bar);
/// The menus, the title and the four phases.
[[nodiscard]] Intent draw_top_bar(const View& view);

}  // namespace zksim::gui
