#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "gui/draw/geometry.h"
#include "sim/explain/palette.h"

struct GifFileType;

namespace zksim::gui {

struct Picture {
  Size size;
  std::vector<Rgb> pixels;  // from the bottom row up, as OpenGL has them
};

[[nodiscard]] std::string to_png(const Picture& picture);

/// An animated GIF, whose 256 colours are the theme's inks and their blends.
class GifWriter {
 public:
  GifWriter(Size size, Theme theme);
  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;

  void add(const Picture& picture, double seconds);
  [[nodiscard]] std::string finish();

 private:
  struct Closer {
    void operator()(GifFileType* gif) const;
  };

  [[nodiscard]] std::uint8_t nearest(Rgb colour);

  std::vector<Rgb> palette_;
  std::unordered_map<int, std::uint8_t> nearest_;
  std::vector<std::uint8_t> shown_;  // each pixel's colour after the frames so far
  std::string bytes_;
  std::unique_ptr<GifFileType, Closer> gif_;
};

}  // namespace zksim::gui
