#include <cmath>

#include "gui/app/app.h"
#include "gui/dialogs/dialogs.h"
#include "gui/draw/widgets.h"

namespace zksim::gui {

Intent Dialog::closing(const Intent& then) { return Intent{&App::close_dialog} |= then; }

Intent draw_dialog(Panel& dialog, const View& view) {
  constexpr float kPadding = 22;
  constexpr float kTitleHeight = 40;
  const Box& window = view.regions.window;
  const float width = 2 * std::floor(std::min(dialog.width(view), window.width() - 4 * kPadding) / 2);
  const Layer layer{"dialog", window};
  const Mirror::Part part{"dialog"};
  fill(window, {Ink::Ground, 0.72F});
  const float height =
      std::min(dialog.height(view, width) + kTitleHeight + 1, window.height() - 4 * kPadding);
  Box box = Box::around({std::round(window.centre().x), std::round(window.centre().y)}, width,
                        2 * std::ceil(height / 2));
  fill(box.inset(-kPadding, -kPadding), Ink::Card, kRadius);
  outline(box.inset(-kPadding, -kPadding), {Ink::Muted, 0.45F}, kRadius);

  Box heading = box.take_top(kTitleHeight).take_top(26);
  const Box close = heading.take_right(26);
  const bool closed = hot_spot(close, tr("close")) || ui().chord == "Esc";
  cross(close.centre(), 9, Ink::Muted);
  label(heading, dialog.title(view), {Face::Title});
  const Pane pane{"contents", box};
  const Intent intent = dialog.draw(view);
  return closed ? &App::close_dialog : intent;
}

}  // namespace zksim::gui
