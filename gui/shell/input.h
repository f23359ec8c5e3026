#pragma once

#include <cfloat>
#include <deque>
#include <functional>
#include <string>

#include "gui/draw/geometry.h"

struct GLFWwindow;

namespace zksim::gui {

/// What the user did in one frame, beside what ImGui is told.
struct FrameInput {
  std::string chord;    // the key pressed: "Space", "Shift+Right", "Ctrl+S"
  std::string dropped;  // a file's path
  bool close = false;
};

/// Queues input and hands it out a frame at a time, so that a slow frame loses no click or key.
class Input {
 public:
  explicit Input(GLFWwindow* window);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  [[nodiscard]] bool waiting() const { return !queue_.empty(); }
  /// `points` is the factor from the window's own coordinates to points.
  [[nodiscard]] FrameInput next_frame(float points);

 private:
  struct Item {
    bool motion = false;  // consecutive motions are applied in one frame
    std::function<void(Input&)> apply;
  };

  static void push(GLFWwindow* window, Item item);
  void listen_to_mouse();
  void listen_to_keys();
  void listen_to_window();

  GLFWwindow* window_;
  std::deque<Item> queue_;
  FrameInput frame_;
  bool inside_ = false;
  Point mouse_;
  bool left_ = false;
  bool right_ = false;
};

}  // namespace zksim::gui
