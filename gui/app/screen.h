#pragma once

#include <optional>

#include "gui/app/app.h"
#include "gui/panels/caption.h"
#include "gui/panels/chart.h"
#include "gui/panels/transport.h"
#include "gui/stage/stage.h"
#include "gui/stage/thing_menu.h"

namespace zksim::gui {

/// Lays out the window and draws all of its panels.
class Screen {
 public:
  [[nodiscard]] Intent draw(const App& app);

 private:
  [[nodiscard]] Regions lay_out(const View& view);
  [[nodiscard]] Intent draw_panels(const View& view);
  [[nodiscard]] Intent draw_dividers(const View& view);

  CaptionPanel caption_;
  StagePanel stage_;
  ChartPanel chart_;
  Transport transport_;
  ThingMenu thing_menu_;
  std::optional<float> side_share_;  // while its divider is dragged
  std::optional<float> chart_share_;
};

}  // namespace zksim::gui
