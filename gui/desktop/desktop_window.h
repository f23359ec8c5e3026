#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gui/desktop/pictures.h"
#include "gui/shell/window.h"

struct GLFWwindow;

namespace zksim::gui {

/// A window that GLFW opens.
class DesktopWindow : public Window {
 public:
  /// Without a size it fits the screen. Throws BadInput if there is no display.
  DesktopWindow(std::optional<Size> size, bool visible);
  ~DesktopWindow() override;

  /// Sleeps until something happens, for at most so many seconds.
  void wait(double seconds);
  /// Draws the frame that ended last.
  [[nodiscard]] Picture picture() const;

  void present() override;
  void save_png(const std::string& path) override;
  void set_title(const std::string& title) override;
  void toggle_full_screen() override;

 private:
  struct Closer {
    void operator()(GLFWwindow* window) const;
  };

  [[nodiscard]] Surface prepare_frame() override;

  std::unique_ptr<GLFWwindow, Closer> window_;
  std::optional<Size> hidden_size_;  // a hidden window draws pictures of just this size
  std::string title_;
  Size windowed_;
};

}  // namespace zksim::gui
