#pragma once

#include <string>

#include "gui/app/view.h"

namespace zksim::gui {

/// Without the graphics card's part.
struct Timing {
  double frame_seconds = 0;   // to lay out the frame
  double answer_seconds = 0;  // from the input to that frame, with any seek
};

/// The frame just drawn as JSON, for tests and scripts: the playhead, and each text with its place in pixels.
[[nodiscard]] std::string inspection_json(const View& view, Timing timing);

}  // namespace zksim::gui
