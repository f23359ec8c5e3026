#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/check/explore/execution.h"

namespace zksim::search {

/// A set with more orders than this is tried in only some of them, and the search gives no verdict.
inline constexpr std::uint32_t kMaxOrders = 720;

/// Items with equal labels are interchangeable. An item with this label can stand anywhere, and is not moved.
inline constexpr std::uint32_t kAnyPlace = UINT32_MAX;
using Labels = std::vector<std::uint32_t>;

/// Enumerates the choices that one move meets, depth first. A search repeats the move with the picks that
/// `next` gives, until it has seen each way that the move can go.
class Picker {
 public:
  /// Starts a move, which takes the `given` options at its first choices.
  void begin(const Picks& given);
  /// Makes the move's next choice, and returns a number below `options`.
  [[nodiscard]] std::uint32_t pick(std::uint32_t options);
  /// Chooses one of the distinguishable orders of the labelled items.
  [[nodiscard]] Permutation pick_order(const Labels& labels);
  /// Whether the items have at most kMaxOrders distinguishable orders.
  [[nodiscard]] static bool can_try_all(const Labels& labels);

  /// The options that the current move has taken so far.
  [[nodiscard]] const Picks& picks() const { return taken_; }
  /// Makes `picks` those of the next way that the last move can go; false if there is none.
  [[nodiscard]] bool next(Picks& picks) const;

  /// A random search sets this to decide the choices for which no pick is given.
  std::function<std::uint32_t(std::uint32_t options)> draw;

 private:
  Picks given_;
  Picks taken_;
  std::vector<std::uint32_t> options_;
};

}  // namespace zksim::search
