#include "gui/shell/imgui_version.h"

#include <backends/imgui_impl_opengl3.h>

#include <cfloat>
#include <cmath>

namespace zksim::gui {

AtlasBuilder::AtlasBuilder(float pixels_per_point) : scale_{pixels_per_point} {
  ImGui::GetIO().Fonts->Clear();
}

ImFont* AtlasBuilder::add(const std::vector<FontPart>& parts, float em) {
  ImFont* font = nullptr;
  for (const FontPart& part : parts) {
    std::vector<ImWchar>& ranges = ranges_.emplace_back();
    for (const ImWchar character : part.characters) ranges.insert(ranges.end(), 2, character);
    ranges.push_back(0);
    ImFontConfig config;
    config.FontNo = part.file->index;
    config.MergeMode = font != nullptr;
    config.OversampleH = em * scale_ < 22 ? 2 : 1;
    config.RasterizerMultiply = 1.15F;
    font = ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
        part.file->bytes->data(), static_cast<int>(part.file->bytes->size()),
        em * scale_ * part.file->height_per_em, &config, ranges.data());
    font->Scale = 1 / scale_;
    // Said beforehand, this would make ImGui copy the whole file.
    ImGui::GetIO().Fonts->ConfigData.back().FontDataOwnedByAtlas = false;
  }
  return font;
}

void AtlasBuilder::upload() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Flags |= ImFontAtlasFlags_NoMouseCursors | ImFontAtlasFlags_NoPowerOfTwoHeight;
  ImGui_ImplOpenGL3_NewFrame();  // the first call builds and uploads the atlas
  if (atlas.IsBuilt()) return;
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

void add_text(ImDrawList& list, const ImFont& font, Point start, ImU32 colour, std::string_view text) {
  const auto snap = [&](float length) { return std::round(length / font.Scale) * font.Scale; };
  const ImVec2 exact{snap(start.x), snap(start.y) - std::round(font.Ascent) * font.Scale};
  const ImVec2 whole{std::floor(exact.x), std::floor(exact.y)};  // where ImGui would put it
  const int first = list.VtxBuffer.Size;
  list.AddText(&font, font.FontSize * font.Scale, whole, colour, text.data(), text.data() + text.size());
  for (int i = first; i < list.VtxBuffer.Size; ++i) {
    list.VtxBuffer[i].pos.x += exact.x - whole.x;
    list.VtxBuffer[i].pos.y += exact.y - whole.y;
  }
}

float text_width(const ImFont& font, std::string_view text) {
  if (text.empty()) return 0;
  return font.CalcTextSizeA(font.FontSize * font.Scale, FLT_MAX, 0, text.data(), text.data() + text.size()).x;
}

void set_mouse(Point place, bool left, bool right) {
  ImGuiIO& io = ImGui::GetIO();
  io.MousePos = {place.x, place.y};
  io.MouseDown[ImGuiMouseButton_Left] = left;
  io.MouseDown[ImGuiMouseButton_Right] = right;
}

}  // namespace zksim::gui
