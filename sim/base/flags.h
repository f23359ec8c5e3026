#pragma once

#include <cassert>
#include <cstdint>

namespace zksim {

/// A set of values of an enumeration, which has no more of them than `Bits` has bits.
template <class Enum, class Bits = std::uint8_t>
struct Flags {
  Bits bits = 0;

  template <class... Values>
  [[nodiscard]] static constexpr Flags of(Values... values) {
    assert(((static_cast<unsigned>(values) < 8 * sizeof(Bits)) && ...));
    return {static_cast<Bits>((0U | ... | (1U << static_cast<unsigned>(values))))};
  }
  [[nodiscard]] constexpr bool has(Enum value) const { return !(*this & of(value)).empty(); }
  [[nodiscard]] constexpr bool empty() const { return bits == 0; }
  friend constexpr Flags operator|(Flags a, Flags b) { return {static_cast<Bits>(a.bits | b.bits)}; }
  friend constexpr Flags operator&(Flags a, Flags b) { return {static_cast<Bits>(a.bits & b.bits)}; }
  friend constexpr Flags operator-(Flags a, Flags b) { return {static_cast<Bits>(a.bits & ~b.bits)}; }
  friend constexpr bool operator==(Flags, Flags) = default;
};

template <class Value, class... Others>
[[nodiscard]] constexpr bool is_one_of(Value value, Others... others) {
  return ((value == others) || ...);
}

}  // namespace zksim
