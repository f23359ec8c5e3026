#include "gui/web/canvas.h"

#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "gui/web/page_fonts.h"
#include "sim/platform/process.h"

namespace zksim::gui {
namespace {

constexpr const char* kShaderLanguage = "#version 300 es";

/// The keys that a text field needs.
const std::map<std::string, ImGuiKey> kEditingKeys{{"Tab", ImGuiKey_Tab},
                                                   {"Left", ImGuiKey_LeftArrow},
                                                   {"Right", ImGuiKey_RightArrow},
                                                   {"Up", ImGuiKey_UpArrow},
                                                   {"Down", ImGuiKey_DownArrow},
                                                   {"Home", ImGuiKey_Home},
                                                   {"End", ImGuiKey_End},
                                                   {"Delete", ImGuiKey_Delete},
                                                   {"Backspace", ImGuiKey_Backspace},
                                                   {"Enter", ImGuiKey_Enter},
                                                   {"Esc", ImGuiKey_Escape},
                                                   {"A", ImGuiKey_A},
                                                   {"C", ImGuiKey_C},
                                                   {"V", ImGuiKey_V},
                                                   {"X", ImGuiKey_X},
                                                   {"Y", ImGuiKey_Y},
                                                   {"Z", ImGuiKey_Z}};

Point text_cursor;  // in points

std::string_view css_cursor(ImGuiMouseCursor cursor) {
  switch (cursor) {  // clang-format off
    case ImGuiMouseCursor_TextInput: return "text";
    case ImGuiMouseCursor_Hand: return "pointer";
    case ImGuiMouseCursor_ResizeEW: return "ew-resize";
    case ImGuiMouseCursor_ResizeNS: return "ns-resize";
    default: return "default";
  }  // clang-format on
}

}  // namespace

Canvas::Canvas() : Window{std::make_unique<PageFonts>()} {
  ImGuiIO& io = ImGui::GetIO();
  for (const auto& [name, key] : kEditingKeys) io.KeyMap[key] = key;
  io.ClipboardUserData = &pasted_;
  io.GetClipboardTextFn = [](void* pasted) { return static_cast<std::string*>(pasted)->c_str(); };
  io.SetClipboardTextFn = [](void* /*pasted*/, const char* text) { ask_page("copy", {text}); };
  io.ImeSetInputScreenPosFn = [](int x, int y) {
    text_cursor = {static_cast<float>(x), static_cast<float>(y)};
  };
  ImGui_ImplOpenGL3_Init(kShaderLanguage);
}

void Canvas::restore() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplOpenGL3_Init(kShaderLanguage);
  fonts().reset();
}

Window::Surface Canvas::prepare_frame() {
  constexpr double kLeastSeconds = 1e-4;  // ImGui needs time to pass, and a browser's clock is coarse
  const double now = monotonic_seconds();
  ImGui::GetIO().DeltaTime =
      static_cast<float>(std::clamp(now - std::exchange(last_frame_, now), kLeastSeconds, 10.));
  return surface_;
}

void Canvas::strike_key(const std::string& key, Modifiers held) {
  const auto editing = kEditingKeys.find(chord_name(key, {}));
  for (const bool is_down : {true, false}) {
    input().push([=](FrameInput& frame) {
      if (editing != kEditingKeys.end()) ImGui::GetIO().KeysDown[editing->second] = is_down;
      set_modifiers(is_down ? held : Modifiers{});
      if (is_down) frame.chord = chord_name(key, held);
    });
  }
}

void Canvas::type(const std::string& text) {
  input().push([text](FrameInput&) { ImGui::GetIO().AddInputCharactersUTF8(text.c_str()); });
}

void Canvas::paste(std::string text) {
  pasted_ = std::move(text);
  strike_key("V", {.control = true});
}

void Canvas::scroll(Point distance, Modifiers held) {
  constexpr float kPointsPerNotch = 88;  // five lines, as ImGui scrolls, so that a pane follows a finger
  input().push_motion([this, distance, held](FrameInput&) {
    ImGuiIO& io = ImGui::GetIO();
    const Point notches = distance * (surface_.density / io.DisplayFramebufferScale.x / kPointsPerNotch);
    io.MouseWheelH -= notches.x;
    io.MouseWheel -= notches.y;
    set_modifiers(held);
  });
  if (held.control || held.shift) input().push([](FrameInput&) { set_modifiers({}); });
}

PageValue Canvas::describe() const {
  const ImGuiIO& io = ImGui::GetIO();
  const Point at = text_cursor * (io.DisplayFramebufferScale.x / surface_.density);
  return {{"title", title_},
          {"cursor", css_cursor(ImGui::GetMouseCursor())},
          {"typingAt", io.WantTextInput ? PageValue{{"x", at.x}, {"y", at.y}} : PageValue{}}};
}

void Canvas::save_png(const std::string& path) {
  render();
  ask_page("downloadCanvas", {std::filesystem::path{path}.filename().string()});
}

}  // namespace zksim::gui
