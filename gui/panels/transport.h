#pragma once

#include <cstdint>
#include <vector>

#include "gui/app/intent.h"
#include "gui/app/view.h"

namespace zksim::gui {

/// Play, pause, step and scrub.
class Transport {
 public:
  [[nodiscard]] Intent draw(const View& view);

 private:
  [[nodiscard]] Intent draw_scrubber(const View& view, const Box& track);
  void find_landmarks(const View& view);

  std::uint64_t revision_ = 0;
  std::vector<std::size_t> landmarks_;  // records worth a mark, few enough to tell apart
};

}  // namespace zksim::gui
