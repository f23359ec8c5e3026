#pragma once

#include <string>

#include "gui/app/view.h"

namespace zksim::gui {

/// The frame just drawn as JSON, for tests and scripts: the playhead, and each text with its place in pixels.
[[nodiscard]] std::string inspection_json(const View& view, double frame_seconds);

}  // namespace zksim::gui
