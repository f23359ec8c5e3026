#pragma once

#include <cstdint>

#include "gui/app/intent.h"
#include "gui/app/view.h"

namespace zksim::gui {

/// The menu of whatever in the picture was clicked.
class ThingMenu {
 public:
  /// Of several things in one frame the last counts, since it is drawn on top.
  void open(const Thing& thing);
  /// Makes the box open the thing's menu, by either button.
  void attach(const Box& box, const Thing& thing);
  /// Three dots, for a thing on which the left button has another use.
  void draw_button(const Box& box, const Thing& thing, const View& view);

  [[nodiscard]] Intent draw(const View& view);

 private:
  void choose_caller(const View& view);

  Thing thing_;
  bool opening_ = false;
  std::uint64_t revision_ = 0;  // of the run whose ids `thing_` has
  ClientId caller_;             // who last made a call on a znode
};

}  // namespace zksim::gui
