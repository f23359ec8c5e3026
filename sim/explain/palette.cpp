#include "sim/explain/palette.h"

#include <array>

namespace zksim {
namespace {

struct Shades {
  std::uint32_t dark;
  std::uint32_t light;
};

// The four phases differ in lightness as well as hue; palette_test.cpp views them as colour-blind people do.
constexpr std::array<Shades, 12> kShades{{
    {0xE9EDF3, 0x1B2230},  // Text
    {0x4A9BFF, 0x1668D9},  // Register
    {0xFFC247, 0x926100},  // Trigger
    {0xFF6F8E, 0xB81D5B},  // Remove
    {0xDCC2FF, 0x4B1D8F},  // CallBack
    {0x4FD1A1, 0x0B7A5A},  // Session
    {0xFF6250, 0xC8321E},  // Fault
    {0x96A0B2, 0x5B6678},  // Muted
    {0x333C4C, 0xD0D6E0},  // Rule
    {0x202632, 0xF5F7FA},  // Card
    {0x181D26, 0xFFFFFF},  // Panel
    {0x10141B, 0xEDF0F5},  // Ground
}};

}  // namespace

Rgb colour(Ink ink, Theme theme) {
  const Shades shades = kShades[static_cast<std::size_t>(ink)];
  const std::uint32_t code = theme == Theme::Dark ? shades.dark : shades.light;
  return {static_cast<std::uint8_t>(code >> 16U), static_cast<std::uint8_t>(code >> 8U),
          static_cast<std::uint8_t>(code)};
}

std::string_view symbol(Phase phase) {
  static constexpr std::array<std::string_view, kWords<Phase>.size()> kSymbols =
      words(" ", "●", "▲", "▼", "■", "◆", "×");
  return kSymbols[static_cast<std::size_t>(phase)];
}

}  // namespace zksim
