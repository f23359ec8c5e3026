#pragma once

#include <cstdint>
#include <string_view>

#include "sim/text/catalogue.h"

// The colours that the window, the terminal and the exports share.
namespace zksim {

/// What a thing is drawn with. The first ones are the phases, in their order.
enum class Ink : std::uint8_t {
  Text,
  Register,
  Trigger,
  Remove,
  CallBack,
  Session,
  Fault,
  Muted,  // lesser text
  Rule,   // lanes and borders
  Card,   // raised above a panel
  Panel,
  Ground,  // behind the panels, and sunk into them
};

enum class Theme : std::uint8_t { Dark, Light };
template <>
inline constexpr auto kWords<Theme> = words("dark", "light");

struct Rgb {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  friend bool operator==(Rgb, Rgb) = default;
};

[[nodiscard]] constexpr Ink ink_of(Phase phase) { return static_cast<Ink>(phase); }
static_assert(kWords<Phase>.size() == static_cast<std::size_t>(Ink::Muted), "each phase has an ink");
[[nodiscard]] Rgb colour(Ink ink, Theme theme);
[[nodiscard]] inline Rgb colour(Phase phase, Theme theme) { return colour(ink_of(phase), theme); }

/// A character that tells the phase without its colour: ● ▲ ▼ ■, and ◆ for sessions and × for faults.
[[nodiscard]] std::string_view symbol(Phase phase);

}  // namespace zksim
