#include "gui/desktop/pictures.h"

#include <gif_lib.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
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
    for (const Ink ink : {Ink::Text, Ink::Register, Ink::Trigger, Ink::Remove, Ink::CallBack, Ink::Session,
                          Ink::Fault, Ink::Muted}) {
      for (int level = 1; level <= kLevels; ++level) {
        colours.push_back(blend(colour(ground, theme), colour(ink, theme), level, kLevels));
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
  if (!succeeded) throw std::runtime_error{"cannot encode the picture"};
}

constexpr int kColours = 256;
constexpr std::uint8_t kUnchanged = kColours - 1;  // transparent: the frame before shows through

void loop_for_ever(GifFileType* gif) {
  constexpr std::string_view kApplication = "NETSCAPE2.0";
  constexpr std::array<std::uint8_t, 3> kForEver{1, 0, 0};
  require(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
          EGifPutExtensionBlock(gif, kApplication.size(), kApplication.data()) == GIF_OK &&
          EGifPutExtensionBlock(gif, kForEver.size(), kForEver.data()) == GIF_OK &&
          EGifPutExtensionTrailer(gif) == GIF_OK);
}

void put_duration(GifFileType* gif, double seconds) {
  const GraphicsControlBlock control{.DisposalMode = DISPOSE_DO_NOT,
                                     .DelayTime = static_cast<int>(std::lround(seconds * 100)),
                                     .TransparentColor = kUnchanged};
  std::array<GifByteType, 4> bytes{};
  EGifGCBToExtension(&control, bytes.data());
  require(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, bytes.size(), bytes.data()) == GIF_OK);
}

/// Writes only the rows from the first change to the last, and always at least one.
void put_changes(GifFileType* gif, std::span<std::uint8_t> changes) {
  const auto changed = [](std::uint8_t index) { return index != kUnchanged; };
  const auto width = static_cast<std::size_t>(gif->SWidth);
  int top = 0;
  int bottom = gif->SHeight;
  const auto row = [&](int y) { return changes.subspan(static_cast<std::size_t>(y) * width, width); };
  while (top + 1 < bottom && std::ranges::none_of(row(top), changed)) ++top;
  while (top + 1 < bottom && std::ranges::none_of(row(bottom - 1), changed)) --bottom;
  require(EGifPutImageDesc(gif, 0, top, gif->SWidth, bottom - top, false, nullptr) == GIF_OK);
  for (int y = top; y < bottom; ++y) require(EGifPutLine(gif, row(y).data(), gif->SWidth) == GIF_OK);
}

}  // namespace

std::string to_png(const Picture& picture) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.size.width),
                  .height = static_cast<png_uint_32>(picture.size.height),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string png(size, '\0');
  const int upwards = -3 * picture.size.width;
  require(png_image_write_to_memory(&image, png.data(), &size, 0, picture.pixels.data(), upwards, nullptr) !=
          0);
  png.resize(size);
  return png;
}

void GifWriter::Closer::operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }

GifWriter::GifWriter(Size size, Theme theme)
    : palette_{blends(theme)}, shown_(static_cast<std::size_t>(size.width * size.height), kUnchanged) {
  const auto append = [](GifFileType* gif, const GifByteType* bytes, int count) {
    static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
    return count;
  };
  gif_.reset(EGifOpen(&bytes_, append, nullptr));
  require(gif_ != nullptr && palette_.size() <= kUnchanged);
  std::array<GifColorType, kColours> colours{};
  std::ranges::transform(palette_, colours.begin(), [](Rgb rgb) {
    return GifColorType{rgb.red, rgb.green, rgb.blue};
  });
  const ColorMapObject map{.ColorCount = kColours, .BitsPerPixel = 8, .Colors = colours.data()};
  EGifSetGifVersion(gif_.get(), true);
  require(EGifPutScreenDesc(gif_.get(), size.width, size.height, 8, 0, &map) == GIF_OK);
  loop_for_ever(gif_.get());
}

std::uint8_t GifWriter::nearest(Rgb colour) {
  const auto [entry, added] = nearest_.try_emplace(colour.red << 16 | colour.green << 8 | colour.blue);
  if (added) {
    const auto best =
        std::ranges::min_element(palette_, {}, [&](Rgb other) { return distance(colour, other); });
    entry->second = static_cast<std::uint8_t>(best - palette_.begin());
  }
  return entry->second;
}

void GifWriter::add(const Picture& picture, double seconds) {
  std::vector<std::uint8_t> changes;
  changes.reserve(shown_.size());
  for (int y = picture.size.height - 1; y >= 0; --y) {
    const Rgb* row = picture.pixels.data() + y * picture.size.width;
    std::uint8_t index = 0;
    for (int x = 0; x < picture.size.width; ++x) {
      if (x == 0 || row[x] != row[x - 1]) index = nearest(row[x]);
      changes.push_back(std::exchange(shown_[changes.size()], index) == index ? kUnchanged : index);
    }
  }
  put_duration(gif_.get(), seconds);
  put_changes(gif_.get(), changes);
}

std::string GifWriter::finish() {
  gif_.reset();
  return std::move(bytes_);
}

}  // namespace zksim::gui
