#include "gui/shell/input.h"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <cctype>
#include <map>
#include <utility>

#include "gui/shell/imgui_version.h"

namespace zksim::gui {
namespace {

std::string key_name(int key, int scancode) {
  static const std::map<int, std::string> names{
      {GLFW_KEY_SPACE, "Space"}, {GLFW_KEY_LEFT, "Left"},      {GLFW_KEY_RIGHT, "Right"},
      {GLFW_KEY_UP, "Up"},       {GLFW_KEY_DOWN, "Down"},      {GLFW_KEY_HOME, "Home"},
      {GLFW_KEY_END, "End"},     {GLFW_KEY_PAGE_UP, "PageUp"}, {GLFW_KEY_PAGE_DOWN, "PageDown"},
      {GLFW_KEY_ESCAPE, "Esc"},  {GLFW_KEY_ENTER, "Enter"},    {GLFW_KEY_KP_ENTER, "Enter"},
      {GLFW_KEY_KP_ADD, "="},    {GLFW_KEY_TAB, "Tab"}};
  if (const auto found = names.find(key); found != names.end()) return found->second;
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return "F" + std::to_string(key - GLFW_KEY_F1 + 1);
  const char* printed = glfwGetKeyName(key, scancode);  // by the user's layout
  if (printed == nullptr) return "";
  return {printed[0] == '+' ? '=' : static_cast<char>(std::toupper(static_cast<unsigned char>(printed[0])))};
}

std::string chord_name(int key, int scancode, int mods) {
  const std::string name = key_name(key, scancode);
  if (name.empty()) return "";
  const bool shift = (mods & GLFW_MOD_SHIFT) != 0 && name != "=";  // "+" is Shift and "=" on many keyboards
  return std::string{(mods & GLFW_MOD_CONTROL) != 0 ? "Ctrl+" : ""} +
         ((mods & GLFW_MOD_ALT) != 0 ? "Alt+" : "") + (shift ? "Shift+" : "") + name;
}

}  // namespace

Input::Input(GLFWwindow* window) : window_{window} {
  glfwSetWindowUserPointer(window, this);
  listen_to_mouse();
  listen_to_keys();
  listen_to_window();
}

FrameInput Input::next_frame(float points) {
  for (bool more = waiting(); more;) {
    const Item item = std::move(queue_.front());
    queue_.pop_front();
    item.apply(*this);
    more = item.motion && waiting() && queue_.front().motion;
  }
  set_mouse(inside_ || left_ ? mouse_ * points : Point{-FLT_MAX, -FLT_MAX}, left_, right_);
  return std::exchange(frame_, {});
}

void Input::push(GLFWwindow* window, Item item) {
  static_cast<Input*>(glfwGetWindowUserPointer(window))->queue_.push_back(std::move(item));
}

void Input::listen_to_mouse() {
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
    push(window, {true, [=](Input& input) {
                    input.mouse_ = {static_cast<float>(x), static_cast<float>(y)};
                    input.inside_ = true;
                  }});
  });
  glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int entered) {
    if (entered == GLFW_FALSE) push(window, {true, [](Input& input) { input.inside_ = false; }});
  });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) {
    push(window, {true, [=](Input&) { ImGui_ImplGlfw_ScrollCallback(window, x, y); }});
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int) {
    if (button > GLFW_MOUSE_BUTTON_RIGHT) return;
    push(window, {false, [=](Input& input) {
                    (button == GLFW_MOUSE_BUTTON_LEFT ? input.left_ : input.right_) = action == GLFW_PRESS;
                  }});
  });
}

void Input::listen_to_keys() {
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int mods) {
    push(window, {false, [=](Input& input) {
                    tell_key(window, key, scancode, action, mods);
                    if (action != GLFW_RELEASE) input.frame_.chord = chord_name(key, scancode, mods);
                  }});
  });
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
    push(window, {false, [=](Input&) { ImGui_ImplGlfw_CharCallback(window, character); }});
  });
}

void Input::listen_to_window() {
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    if (count == 0) return;
    push(window, {false, [path = std::string{paths[0]}](Input& input) { input.frame_.dropped = path; }});
  });
  glfwSetWindowCloseCallback(window_, [](GLFWwindow* window) {
    glfwSetWindowShouldClose(window, GLFW_FALSE);  // there may be unsaved work to ask about
    push(window, {false, [](Input& input) { input.frame_.close = true; }});
  });
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { push(window, {true, [](Input&) {}}); });
  glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) {
    push(window, {true, [](Input&) {}});
  });
}

}  // namespace zksim::gui
