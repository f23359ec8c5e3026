#include "gui/shell/imgui_version.h"

#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace zksim::gui {

#if IMGUI_VERSION_NUM >= 19200  // It bakes glyphs as they are drawn, for a size in whole points.

namespace {
float size_of(const ImFont& font) { return font.LegacySize * font.Sources[0]->RasterizerDensity; }
float ascent_of(ImFont& font) {
  const ImFontBaked& baked = *font.GetFontBaked(size_of(font));
  return std::round(baked.Ascent) * size_of(font) / baked.Size;
}
}  // namespace

// The density makes up for the rounding, so that a glyph's pixels are still the screen's.
ImFont* AtlasBuilder::add(const FontPart& part, float points, ImFontConfig& config) {
  if (!config.MergeMode) config.RasterizerDensity = points / std::round(points);
  config.FontDataOwnedByAtlas = false;
  config.SizePixels = config.MergeMode ? points / config.RasterizerDensity : std::round(points);
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
      part.file->bytes->data(), static_cast<int>(part.file->bytes->size()), config.SizePixels, &config);
}

void AtlasBuilder::upload() { ImGui_ImplOpenGL3_NewFrame(); }

#else  // It bakes the glyphs that it is told of, once, for a size in pixels.

namespace {
float size_of(const ImFont& font) { return font.FontSize * font.Scale; }
float ascent_of(const ImFont& font) { return std::round(font.Ascent) * font.Scale; }
}  // namespace

ImFont* AtlasBuilder::add(const FontPart& part, float points, ImFontConfig& config) {
  std::vector<ImWchar>& ranges = ranges_.emplace_back();
  for (const ImWchar character : part.characters) ranges.insert(ranges.end(), 2, character);
  ranges.push_back(0);
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFont* font =
      atlas.AddFontFromMemoryTTF(part.file->bytes->data(), static_cast<int>(part.file->bytes->size()),
                                 points * scale_, &config, ranges.data());
  font->Scale = 1 / scale_;
  atlas.ConfigData.back().FontDataOwnedByAtlas =
      false;  // if this were set before adding the font, ImGui would copy the whole file
  return font;
}

void AtlasBuilder::upload() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Flags |= ImFontAtlasFlags_NoMouseCursors | ImFontAtlasFlags_NoPowerOfTwoHeight;
  for (const Painted& painted : painted_)
    atlas.AddCustomRectRegular(painted.glyph->size.width, painted.glyph->size.height);
  unsigned char* pixels = nullptr;
  int width = 0;
  atlas.GetTexDataAsAlpha8(&pixels, &width, nullptr);  // builds the atlas
  for (int i = 0; const auto& [font, character, glyph] : painted_) {
    const ImFontAtlasCustomRect& place = *atlas.GetCustomRectByIndex(i++);
    for (std::size_t row = 0; row < place.Height; ++row) {
      std::copy_n(&glyph->coverage[row * place.Width], place.Width,
                  &pixels[(place.Y + row) * static_cast<std::size_t>(width) + place.X]);
    }
    ImVec2 from;
    ImVec2 to;
    atlas.CalcCustomRectUV(&place, &from, &to);
    const Point corner = glyph->corner + Point{0, std::round(font->Ascent)};
    font->AddGlyph(nullptr, character, corner.x, corner.y, corner.x + static_cast<float>(place.Width),
                   corner.y + static_cast<float>(place.Height), from.x, from.y, to.x, to.y, glyph->advance);
  }
  for (ImFont* font : atlas.Fonts) {
    if (font->DirtyLookupTables) font->BuildLookupTable();
  }
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_NewFrame();  // the first call makes the texture, along with the shaders
  if (atlas.TexID == nullptr) ImGui_ImplOpenGL3_CreateFontsTexture();
}

#endif

#if IMGUI_VERSION_NUM >= 18900  // It has a queue of input.

void set_mouse(Point place, bool left, bool right) {
  ImGuiIO& io = ImGui::GetIO();
  io.ConfigInputTrickleEventQueue = false;  // Input already passes on one frame's events at a time
  io.AddMousePosEvent(place.x, place.y);
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, left);
  io.AddMouseButtonEvent(ImGuiMouseButton_Right, right);
}

void set_modifiers(Modifiers held) {
  ImGuiIO& io = ImGui::GetIO();
  io.AddKeyEvent(ImGuiMod_Ctrl, held.control);
  io.AddKeyEvent(ImGuiMod_Shift, held.shift);
  io.AddKeyEvent(ImGuiMod_Alt, held.alt);
}

#else

void set_mouse(Point place, bool left, bool right) {
  ImGuiIO& io = ImGui::GetIO();
  io.MousePos = {place.x, place.y};
  io.MouseDown[ImGuiMouseButton_Left] = left;
  io.MouseDown[ImGuiMouseButton_Right] = right;
}

void set_modifiers(Modifiers held) {
  ImGuiIO& io = ImGui::GetIO();
  io.KeyCtrl = held.control;
  io.KeyShift = held.shift;
  io.KeyAlt = held.alt;
}

#endif

void stroke_path(ImDrawList& list, ImU32 colour, float width, ImDrawFlags flags) {
#if IMGUI_VERSION_NUM >= 19280
  list.PathStroke(colour, width, flags);
#else
  list.PathStroke(colour, flags, width);
#endif
}

AtlasBuilder::AtlasBuilder(float pixels_per_point) : scale_{pixels_per_point} {
  ImGui::GetIO().Fonts->Clear();
}

ImFont* AtlasBuilder::add(const std::vector<FontPart>& parts, float em) {
  ImFontConfig config;
  config.OversampleH = em * scale_ < 22 ? 2 : 1;
  ImFont* font = nullptr;
  for (const FontPart& part : parts) {
    config.FontNo = static_cast<decltype(config.FontNo)>(part.file->index);
    config.RasterizerMultiply = part.file->thin ? 2.6F : 1.15F;
    config.MergeMode = font != nullptr;
    font = add(part, em * part.file->height_per_em, config);
  }
  return font;
}

void add_text(ImDrawList& list, ImFont& font, Point start, ImU32 colour, std::string_view text) {
  const float pixels = ImGui::GetIO().DisplayFramebufferScale.x;
  const auto snap = [&](float length) { return std::round(length * pixels) / pixels; };
  const ImVec2 exact{snap(start.x), snap(start.y) - ascent_of(font)};
  const ImVec2 whole{std::floor(exact.x), std::floor(exact.y)};  // where ImGui would put it
  const int first = list.VtxBuffer.Size;
  list.AddText(&font, size_of(font), whole, colour, text.data(), text.data() + text.size());
  for (int i = first; i < list.VtxBuffer.Size; ++i) {
    list.VtxBuffer[i].pos.x += exact.x - whole.x;
    list.VtxBuffer[i].pos.y += exact.y - whole.y;
  }
}

float text_width(ImFont& font, std::string_view text) {
  if (text.empty()) return 0;
  return font.CalcTextSizeA(size_of(font), FLT_MAX, 0, text.data(), text.data() + text.size()).x;
}

ImWchar take_character(std::string_view& text) {
  unsigned character = 0;
  const int bytes = ImTextCharFromUtf8(&character, text.data(), text.data() + text.size());
  text.remove_prefix(std::clamp<std::size_t>(static_cast<std::size_t>(bytes), 1, text.size()));
  return static_cast<ImWchar>(character);
}

CurrentWindow current_window() {
  const ImGuiWindow& window = *ImGui::GetCurrentWindowRead();
  return {window.RootWindow->Name, window.ScrollMax.x != 0, window.ScrollMax.y != 0};
}

void bring_window_to_front() { ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow()); }

void restart_content(ImVec2 cursor) {
  ImGuiWindowTempData& layout = ImGui::GetCurrentWindow()->DC;
  layout.CursorPos = layout.CursorMaxPos = cursor;
}

void set_fringe(ImDrawList& list, float points) { list._FringeScale = points; }

std::span<const ImVec2> path_of(const ImDrawList& list) { return {list._Path.begin(), list._Path.end()}; }

}  // namespace zksim::gui
