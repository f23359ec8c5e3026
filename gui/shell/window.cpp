#include "gui/shell/window.h"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <cmath>
#include <utility>
#include <vector>

#include "gui/draw/ui.h"
#include "sim/platform/mistake.h"

namespace zksim::gui {
namespace {

constexpr Size kDesigned{1440, 900};
constexpr Size kSmallest{800, 500};
constexpr Point kFewestPoints{1000, 600};  // zooming stops where the panels would no longer fit

std::string last_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

Size fitting_size() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return kDesigned;
  Size area;
  float density = 1;
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &area.width, &area.height);
  glfwGetMonitorContentScale(monitor, &density, nullptr);
  const auto fit = [&](int designed, int room) {
    return std::min(static_cast<int>(static_cast<float>(designed) * density), room * 19 / 20);
  };
  return {fit(kDesigned.width, area.width), fit(kDesigned.height, area.height)};
}

GLFWwindow* open_window(std::optional<Size> wanted, bool visible) {
  if (glfwInit() == GLFW_FALSE) {
    throw BadInput{"there is no display to open a window on (" + last_error() +
                   "). `zksim run FILE` tells the story in the terminal; for --screenshot, use xvfb-run"};
  }
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "zksim");
  const Size size = visible ? wanted.value_or(fitting_size()) : kSmallest;
  GLFWwindow* window = glfwCreateWindow(size.width, size.height, "zksim", nullptr, nullptr);
  if (window == nullptr) {
    const std::string reason = last_error();
    glfwTerminate();
    throw BadInput{"cannot open a window with OpenGL 3 (" + reason + ")"};
  }
  glfwSetWindowSizeLimits(window, kSmallest.width, kSmallest.height, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  return window;
}

}  // namespace

void Window::Closer::operator()(GLFWwindow* window) const {
  glfwDestroyWindow(window);
  glfwTerminate();
}

Window::Window(std::optional<Size> size, bool visible)
    : window_{open_window(size, visible)}, input_{window_.get()} {
  if (!visible) hidden_size_ = size.value_or(kDesigned);
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // or an idle window would have to go on drawing
  ImGui_ImplGlfw_InitForOpenGL(window_.get(), false);
  ImGui_ImplOpenGL3_Init();
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Window::wait(double seconds) {
  if (has_input() || seconds <= 0) return glfwPollEvents();
  if (seconds < kNotSoon) return glfwWaitEventsTimeout(seconds);
  glfwWaitEvents();
}

Size Window::pixels() const {
  if (hidden_size_) return *hidden_size_;
  Size size;
  glfwGetFramebufferSize(window_.get(), &size.width, &size.height);
  return {std::max(size.width, kSmallest.width), std::max(size.height, kSmallest.height)};
}

/// The picture grows with the window, so that a projector or a dense screen needs no setting.
float Window::scale(float zoom) const {
  const auto fitting = [&](Point points) {
    return std::min(static_cast<float>(drawn_.width) / points.x,
                    static_cast<float>(drawn_.height) / points.y);
  };
  float density = 1;
  if (!hidden_size_) glfwGetWindowContentScale(window_.get(), &density, nullptr);
  const float natural = std::max(fitting({kDesigned.width, kDesigned.height}), density * 0.9F);
  constexpr float kSteps = 20;  // few, since each scale needs an atlas
  return std::min(std::round(natural * zoom * kSteps), std::floor(fitting(kFewestPoints) * kSteps)) / kSteps;
}

FrameInput Window::begin_frame(float zoom) {
  drawn_ = pixels();
  const float factor = scale(zoom);
  fonts_.set_scale(factor);
  if (fonts_.stale()) fonts_.rebuild();
  ImGui_ImplGlfw_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  FrameInput input = input_.next_frame(io.DisplayFramebufferScale.x / factor);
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

void Window::present() {
  render();
  glfwSwapBuffers(window_.get());
}

Picture Window::picture() const {
  GLuint frame = 0;
  GLuint colours = 0;
  glGenFramebuffers(1, &frame);
  glGenRenderbuffers(1, &colours);
  glBindFramebuffer(GL_FRAMEBUFFER, frame);
  glBindRenderbuffer(GL_RENDERBUFFER, colours);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, drawn_.width, drawn_.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colours);
  render();
  std::vector<Rgb> rgb(static_cast<std::size_t>(drawn_.width * drawn_.height));
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, drawn_.width, drawn_.height, GL_RGB, GL_UNSIGNED_BYTE, rgb.data());
  glDeleteFramebuffers(1, &frame);
  glDeleteRenderbuffers(1, &colours);
  return {drawn_, std::move(rgb)};
}

void Window::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(window_.get(), title_.c_str());
}

void Window::toggle_full_screen() {
  constexpr int kCorner = 40;
  if (glfwGetWindowMonitor(window_.get()) != nullptr) {
    return glfwSetWindowMonitor(window_.get(), nullptr, kCorner, kCorner, windowed_.width, windowed_.height,
                                0);
  }
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return;
  glfwGetWindowSize(window_.get(), &windowed_.width, &windowed_.height);
  const GLFWvidmode* mode = glfwGetVideoMode(monitor);
  glfwSetWindowMonitor(window_.get(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

}  // namespace zksim::gui
