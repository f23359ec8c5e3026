#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>

namespace zksim {

/// An index that cannot be passed where another kind is meant. It starts as "none".
template <class Tag>
struct Id {
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t index = kNone;

  [[nodiscard]] static constexpr Id at(std::size_t place) { return {static_cast<std::uint32_t>(place)}; }
  constexpr explicit operator bool() const { return index != kNone; }
  friend constexpr bool operator==(Id, Id) = default;
  friend constexpr auto operator<=>(Id, Id) = default;
};

/// Two ids as one key of a hash table.
template <class A, class B>
[[nodiscard]] constexpr std::uint64_t pair_key(Id<A> first, Id<B> second) {
  return std::uint64_t{first.index} << 32U | second.index;
}

/// A hash that spreads consecutive numbers evenly. Results depend on it, so it has 64 bits on any target.
struct Spread {
  [[nodiscard]] constexpr std::uint64_t operator()(std::uint64_t key) const {
    const std::uint64_t product = (key ^ key >> 29U) * 0x9E3779B97F4A7C15ULL;
    return product ^ product >> 32U;
  }
};

}  // namespace zksim

template <class Tag>
struct std::hash<zksim::Id<Tag>> {
  std::size_t operator()(zksim::Id<Tag> id) const noexcept {
    return static_cast<std::size_t>(zksim::Spread{}(id.index));
  }
};
