#include "gui/shell/input.h"

#include <cctype>
#include <cfloat>
#include <utility>

#include "gui/shell/imgui_version.h"

namespace zksim::gui {

std::string chord_name(std::string key, Modifiers held) {
  if (key.empty()) return "";
  if (key.size() == 1)
    key[0] = key == "+" ? '=' : static_cast<char>(std::toupper(static_cast<unsigned char>(key[0])));
  const bool shift = held.shift && key != "=";  // "+" is Shift and "=" on many keyboards
  return std::string{held.control ? "Ctrl+" : ""} + (held.alt ? "Alt+" : "") + (shift ? "Shift+" : "") + key;
}

void Input::move_mouse(Point place) {
  push_motion([this, place](FrameInput&) {
    mouse_ = place;
    inside_ = true;
  });
}

void Input::lose_mouse() {
  push_motion([this](FrameInput&) { inside_ = false; });
}

void Input::set_button(bool is_right, bool is_down) {
  push([this, is_right, is_down](FrameInput&) { (is_right ? right_ : left_) = is_down; });
}

FrameInput Input::next_frame(float points) {
  FrameInput frame;
  for (bool more = waiting(); more;) {
    const Item item = std::move(queue_.front());
    queue_.pop_front();
    item.effect(frame);
    more = item.motion && waiting() && queue_.front().motion;
  }
  set_mouse(inside_ || left_ ? mouse_ * points : Point{-FLT_MAX, -FLT_MAX}, left_, right_);
  return frame;
}

}  // namespace zksim::gui
