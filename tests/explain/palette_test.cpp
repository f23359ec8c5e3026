#include "sim/explain/palette.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "tests/catch.h"

namespace zksim {
namespace {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;

constexpr std::array kPhases{Phase::Register, Phase::Trigger, Phase::Remove, Phase::CallBack};

/// Normal sight, then protanopia, deuteranopia and tritanopia as Machado, Oliveira and Fernandes (2009) model
/// them.
constexpr std::array<Matrix, 4> kSights{{
    {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {{{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}}},
    {{{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}}},
    {{{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}},
}};
/// From linear sRGB to XYZ, relative to white.
constexpr Matrix kXyz{{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}}};

Vector times(const Matrix& matrix, const Vector& v) {
  const auto row = [&](const Vector& r) {
    return std::clamp(r[0] * v[0] + r[1] * v[1] + r[2] * v[2], 0.0, 1.0);
  };
  return {row(matrix[0]), row(matrix[1]), row(matrix[2])};
}

Vector linear(Rgb rgb) {
  const auto light = [](double code) {
    return code <= 10 ? code / 255 / 12.92 : std::pow((code / 255 + 0.055) / 1.055, 2.4);
  };
  return {light(rgb.red), light(rgb.green), light(rgb.blue)};
}

Vector cielab(const Matrix& sight, Rgb rgb) {
  Vector f = times(kXyz, times(sight, linear(rgb)));
  for (double& part : f) part = part > 0.008856 ? std::cbrt(part) : 7.787 * part + 16.0 / 116;
  return {116 * f[1] - 16, 500 * (f[0] - f[1]), 200 * (f[1] - f[2])};
}

double contrast(Rgb one, Rgb other) {
  const double ratio = (times(kXyz, linear(one))[1] + 0.05) / (times(kXyz, linear(other))[1] + 0.05);
  return std::max(ratio, 1 / ratio);
}

}  // namespace

TEST_CASE("the four phases stay apart under each kind of colour blindness") {
  const Theme theme = GENERATE(Theme::Dark, Theme::Light);
  const std::size_t sight = GENERATE(range<std::size_t>(0, kSights.size()));
  for (const Phase one : kPhases) {
    for (const Phase other : kPhases) {
      INFO(word(theme) << ' ' << sight << ' ' << word(one) << ' ' << word(other));
      const Vector a = cielab(kSights[sight], colour(one, theme));
      const Vector b = cielab(kSights[sight], colour(other, theme));
      if (one < other) CHECK(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) >= 20);
    }
  }
}

TEST_CASE("text in any ink has WCAG's contrast of 4.5 on any background") {
  const Theme theme = GENERATE(Theme::Dark, Theme::Light);
  const Ink ground = GENERATE(Ink::Card, Ink::Panel, Ink::Ground);
  const int ink = GENERATE(range(0, static_cast<int>(Ink::Rule)));
  CHECK(contrast(colour(static_cast<Ink>(ink), theme), colour(ground, theme)) >= 4.5);
}

TEST_CASE("each phase has a shape of its own") {
  std::set<std::string_view> shapes;
  for (std::size_t phase = 0; phase < kWords<Phase>.size(); ++phase)
    shapes.insert(symbol(static_cast<Phase>(phase)));
  CHECK(shapes.size() == kWords<Phase>.size());
}

}  // namespace zksim
