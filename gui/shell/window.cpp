#include "gui/shell/window.h"

#include <GL/gl.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace zksim::gui {

Window::Window(std::unique_ptr<FontFinder> finder) : fonts_{std::move(finder)} {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // or an idle window would have to go on drawing
}

Window::~Window() { ImGui::DestroyContext(); }

/// The picture grows with the window, so that a projector or a dense screen needs no setting.
float Window::scale(float zoom, float density) const {
  constexpr Point kFewestPoints{1000, 600};  // zooming stops where the panels would no longer fit
  const auto fitting = [&](Point points) {
    return std::min(static_cast<float>(drawn_.width) / points.x,
                    static_cast<float>(drawn_.height) / points.y);
  };
  const float natural = std::max(fitting({kDesigned.width, kDesigned.height}), density * 0.9F);
  constexpr float kSteps = 20;  // few, since each scale needs an atlas
  return std::min(std::round(natural * zoom * kSteps), std::floor(fitting(kFewestPoints) * kSteps)) / kSteps;
}

FrameInput Window::begin_frame(float zoom) {
  const Surface surface = prepare_frame();
  drawn_ = surface.pixels;
  const float factor = scale(zoom, surface.density);
  fonts_.set_scale(factor);
  if (fonts_.stale()) fonts_.rebuild();
  ImGuiIO& io = ImGui::GetIO();
  FrameInput input = input_.next_frame(surface.pixels_per_unit / factor);
  const auto points = [&](int length) { return (static_cast<float>(length) + 0.01F) / factor; };
  io.DisplaySize = {points(drawn_.width), points(drawn_.height)};
  io.DisplayFramebufferScale = {factor, factor};
  ImGui::NewFrame();
  return input;
}

void Window::end_frame() { ImGui::Render(); }

void Window::render() const {
  const ImVec4 colour = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
  glClearColor(colour.x, colour.y, colour.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace zksim::gui
