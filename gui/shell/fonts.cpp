#include "gui/shell/fonts.h"

#include <algorithm>
#include <utility>

#include "sim/platform/mistake.h"

namespace zksim::gui {

Fonts::Fonts(std::unique_ptr<FontFinder> finder) : finder_{std::move(finder)} { reset(); }

void Fonts::reset() {
  faces_ = {};
  missing_.clear();
  for (std::size_t i = 0; i < kFaces.size(); ++i) {
    const auto face = static_cast<Face>(i);
    for (ImWchar character = ' '; character <= '~'; ++character) add(face, character);
    if (faces_[i].parts.empty()) throw BadInput{"no TrueType font is installed; try the package fonts-inter"};
    for (const char16_t character : std::u16string_view{u"…·–×→’“”"}) add(face, character);
  }
}

ImFont* Fonts::get(Face face, std::string_view text) {
  while (!text.empty()) {
    if (static_cast<unsigned char>(text.front()) < 0x80) {
      text.remove_prefix(1);
    } else {
      add(face, take_character(text));
    }
  }
  return faces_[static_cast<std::size_t>(face)].font;
}

void Fonts::set_scale(float pixels_per_point) {
  if (std::exchange(scale_, pixels_per_point) == pixels_per_point) return;
  stale_ = true;
  for (std::size_t i = 0; i < kFaces.size(); ++i) {
    for (auto& [character, glyph] : faces_[i].painted)
      glyph = finder_->paint(kFaces[i], character, scale_).value_or(glyph);
  }
}

void Fonts::add(Face face, ImWchar character) {
  Loaded& loaded = faces_[static_cast<std::size_t>(face)];
  if (loaded.asked[character]) return;
  loaded.asked.set(character);
  const FontFile* file = finder_->find(spec(face), character);
  if (file == nullptr) {
    if (auto glyph = finder_->paint(spec(face), character, scale_)) {
      loaded.painted[character] = std::move(*glyph);
      stale_ = true;
    } else {
      missing_.insert(character);
    }
    return;
  }
  auto part = std::ranges::find(loaded.parts, file, &FontPart::file);
  if (part == loaded.parts.end()) part = loaded.parts.insert(part, {.file = file});
  part->characters.push_back(character);
  stale_ = true;
}

void Fonts::rebuild() {
  AtlasBuilder atlas{scale_};
  for (std::size_t i = 0; i < kFaces.size(); ++i) {
    faces_[i].font = atlas.add(faces_[i].parts, kFaces[i].em);
    for (const auto& [character, glyph] : faces_[i].painted) atlas.add(*faces_[i].font, character, glyph);
  }
  atlas.upload();
  stale_ = false;
}

}  // namespace zksim::gui
