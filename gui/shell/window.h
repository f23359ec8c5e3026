#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gui/shell/fonts.h"
#include "gui/shell/input.h"
#include "gui/shell/pictures.h"

namespace zksim::gui {

/// The desktop window, with OpenGL and Dear ImGui set up in it.
class Window {
 public:
  /// Without a size it fits the screen. Throws BadInput if there is no display.
  Window(std::optional<Size> size, bool visible);
  ~Window();

  [[nodiscard]] Fonts& fonts() { return fonts_; }
  [[nodiscard]] bool has_input() const { return input_.waiting(); }
  /// Sleeps until something happens, for at most so many seconds.
  void wait(double seconds);

  [[nodiscard]] FrameInput begin_frame(float zoom);
  void end_frame();
  /// These draw the frame that ended last.
  void present();
  [[nodiscard]] Picture picture() const;

  void set_title(const std::string& title);
  void toggle_full_screen();

 private:
  struct Closer {
    void operator()(GLFWwindow* window) const;
  };

  [[nodiscard]] Size pixels() const;
  [[nodiscard]] float scale(float zoom) const;
  void render() const;

  std::unique_ptr<GLFWwindow, Closer> window_;
  std::optional<Size> hidden_size_;  // a hidden window draws pictures of just this size
  Fonts fonts_;
  Input input_;
  std::string title_;
  Size drawn_;
  Size windowed_;
};

}  // namespace zksim::gui
