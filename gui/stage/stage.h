#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "gui/stage/client_column.h"

namespace zksim::gui {

/// The clients, their links and the servers, as they stand just after the event on show.
class StagePanel {
 public:
  [[nodiscard]] Intent draw(const View& view, ThingMenu& menu);

 private:
  void set_scene(const View& view);
  /// Returns where links meet each server.
  std::vector<Point> draw_ensemble(const StageView& stage, Box column, float card_left);

  std::tuple<std::uint64_t, std::size_t, std::vector<std::uint32_t>> set_for_;
  std::optional<Scene> scene_;
  ClientColumn clients_;
  ServerId server_{0};  // the one shown in full
};

}  // namespace zksim::gui
