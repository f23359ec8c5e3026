#include "gui/desktop/glfw_input.h"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <map>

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
  return printed != nullptr ? printed : "";
}

/// On X11, `mods` is the state before the key, even if the key is itself a modifier.
Modifiers modifiers_after(int key, int action, int mods) {
  const auto is_held = [&](int bit, int left_key, int right_key) {
    return key == left_key || key == right_key ? action != GLFW_RELEASE : (mods & bit) != 0;
  };
  return {is_held(GLFW_MOD_CONTROL, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL),
          is_held(GLFW_MOD_SHIFT, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT),
          is_held(GLFW_MOD_ALT, GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT)};
}

Input& input_of(GLFWwindow* window) { return *static_cast<Input*>(glfwGetWindowUserPointer(window)); }

void listen_to_mouse(GLFWwindow* source) {
  glfwSetCursorPosCallback(source, [](GLFWwindow* window, double x, double y) {
    input_of(window).move_mouse({static_cast<float>(x), static_cast<float>(y)});
  });
  glfwSetCursorEnterCallback(source, [](GLFWwindow* window, int entered) {
    if (entered == GLFW_FALSE) input_of(window).lose_mouse();
  });
  glfwSetScrollCallback(source, [](GLFWwindow* window, double x, double y) {
    input_of(window).push_motion([=](FrameInput&) { ImGui_ImplGlfw_ScrollCallback(window, x, y); });
  });
  glfwSetMouseButtonCallback(source, [](GLFWwindow* window, int button, int action, int) {
    if (button <= GLFW_MOUSE_BUTTON_RIGHT)
      input_of(window).set_button(button == GLFW_MOUSE_BUTTON_RIGHT, action == GLFW_PRESS);
  });
}

void listen_to_keys(GLFWwindow* source) {
  glfwSetKeyCallback(source, [](GLFWwindow* window, int key, int scancode, int action, int mods) {
    input_of(window).push([=](FrameInput& frame) {
      const Modifiers held = modifiers_after(key, action, mods);
      ImGui_ImplGlfw_KeyCallback(window, key, scancode, action, mods);
      set_modifiers(held);
      if (action != GLFW_RELEASE) frame.chord = chord_name(key_name(key, scancode), held);
    });
  });
  glfwSetCharCallback(source, [](GLFWwindow* window, unsigned character) {
    input_of(window).push([=](FrameInput&) { ImGui_ImplGlfw_CharCallback(window, character); });
  });
}

void listen_to_window(GLFWwindow* source) {
  glfwSetDropCallback(source, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0)
      input_of(window).push([path = std::string{paths[0]}](FrameInput& frame) { frame.dropped = path; });
  });
  glfwSetWindowCloseCallback(source, [](GLFWwindow* window) {
    glfwSetWindowShouldClose(window, GLFW_FALSE);  // there may be unsaved work to ask about
    input_of(window).push([](FrameInput& frame) { frame.close = true; });
  });
  glfwSetWindowRefreshCallback(source,
                               [](GLFWwindow* window) { input_of(window).push_motion([](FrameInput&) {}); });
  glfwSetFramebufferSizeCallback(
      source, [](GLFWwindow* window, int, int) { input_of(window).push_motion([](FrameInput&) {}); });
}

}  // namespace

void listen_to(GLFWwindow* window, Input& input) {
  glfwSetWindowUserPointer(window, &input);
  listen_to_mouse(window);
  listen_to_keys(window);
  listen_to_window(window);
}

}  // namespace zksim::gui
