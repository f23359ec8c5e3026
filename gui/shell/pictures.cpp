#include "gui/shell/pictures.h"

#include <cgif.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace zksim::gui {
namespace {

static_assert(sizeof(Rgb) == 3, "pixels are handed to C libraries as bytes");

Rgb blend(Rgb from, Rgb to, int part, int whole) {
  const auto mix = [&](int a, int b) { return static_cast<std::uint8_t>(a + (b - a) * part / whole); };
  return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

std::vector<Rgb> blends(Theme theme) {
  constexpr int kLevels = 15;
  std::vector<Rgb> colours;
  for (const Ink ink : {Ink::Rule, Ink::Card, Ink::Panel, Ink::Ground}) colours.push_back(colour(ink, theme));
  for (const Ink ground : {Ink::Panel, Ink::Card}) {
    for (int ink = 0; ink <= static_cast<int>(Ink::Muted); ++ink) {
      for (int level = 1; level <= kLevels; ++level) {
        colours.push_back(blend(colour(ground, theme), colour(static_cast<Ink>(ink), theme), level, kLevels));
      }
    }
  }
  return colours;
}

int distance(Rgb a, Rgb b) {
  const auto square = [](int value) { return value * value; };
  return square(a.red - b.red) + square(a.green - b.green) + square(a.blue - b.blue);
}

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error{"cannot encode the GIF"};
}

}  // namespace

std::string to_png(const Picture& picture) {
  const auto append = [](void* png, void* bytes, int count) {
    static_cast<std::string*>(png)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(count));
  };
  std::string png;
  stbi_flip_vertically_on_write(1);
  stbi_write_png_to_func(append, &png, picture.size.width, picture.size.height, 3, picture.pixels.data(), 0);
  return png;
}

Film::Film(Size size, Theme theme) : palette_{blends(theme)} {
  const auto append = [](void* gif, const std::uint8_t* bytes, std::size_t count) {
    static_cast<std::string*>(gif)->append(reinterpret_cast<const char*>(bytes), count);
    return 0;
  };
  CGIF_Config config{.pGlobalPalette = reinterpret_cast<std::uint8_t*>(palette_.data()),
                     .attrFlags = CGIF_ATTR_IS_ANIMATED,
                     .width = static_cast<std::uint16_t>(size.width),
                     .height = static_cast<std::uint16_t>(size.height),
                     .numGlobalPaletteEntries = static_cast<std::uint16_t>(palette_.size()),
                     .pWriteFn = append,
                     .pContext = &bytes_};
  gif_ = cgif_newgif(&config);
  require(gif_ != nullptr);
}

Film::~Film() {
  if (gif_ != nullptr) cgif_close(gif_);
}

std::uint8_t Film::nearest(Rgb colour) {
  const auto [entry, added] = nearest_.try_emplace(colour.red << 16 | colour.green << 8 | colour.blue);
  if (added) {
    const auto best =
        std::ranges::min_element(palette_, {}, [&](Rgb other) { return distance(colour, other); });
    entry->second = static_cast<std::uint8_t>(best - palette_.begin());
  }
  return entry->second;
}

void Film::add(const Picture& picture, double seconds) {
  std::vector<std::uint8_t> indexes;
  indexes.reserve(picture.pixels.size());
  for (int y = picture.size.height - 1; y >= 0; --y) {
    const Rgb* row = picture.pixels.data() + y * picture.size.width;
    for (int x = 0; x < picture.size.width; ++x) {
      indexes.push_back(x > 0 && row[x] == row[x - 1] ? indexes.back() : nearest(row[x]));
    }
  }
  CGIF_FrameConfig frame{.pImageData = indexes.data(),
                         .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                         .delay = static_cast<std::uint16_t>(std::lround(seconds * 100))};
  require(cgif_addframe(gif_, &frame) == CGIF_OK);
}

std::string Film::finish() {
  require(cgif_close(std::exchange(gif_, nullptr)) == CGIF_OK);
  return std::move(bytes_);
}

}  // namespace zksim::gui
