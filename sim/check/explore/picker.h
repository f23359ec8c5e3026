#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/check/explore/execution.h"

namespace zksim::search {

/// A set with more orders than this is tried in only some of them, and the search gives no verdict.
inline constexpr std::uint32_t kMaxOrders = 720;

/// Equal labels mark things whose order among themselves cannot show, and this one a thing whose place
/// cannot.
inline constexpr std::uint32_t kAnyPlace = UINT32_MAX;
using Labels = std::vector<std::uint32_t>;

/// Takes the options at the choices that one move meets. A search makes the move again and again, with the
/// picks that `next` gives, until it has seen each way that the move can go.
class Picker {
 public:
  /// Before a move.
  void begin(const Picks& given);
  /// A number below `options`.
  [[nodiscard]] std::uint32_t pick(std::uint32_t options);
  /// One of the orders of the labelled things that can be told apart.
  [[nodiscard]] Permutation pick_order(const Labels& labels);
  /// Whether those are at most kMaxOrders.
  [[nodiscard]] static bool can_try_all(const Labels& labels);

  /// Those of the move so far.
  [[nodiscard]] const Picks& picks() const { return taken_; }
  /// Makes `picks` those of the next way that the last move can go; false if there is none.
  [[nodiscard]] bool next(Picks& picks) const;

  /// If set, it decides where no pick is given.
  std::function<std::uint32_t(std::uint32_t options)> draw;

 private:
  Picks given_;
  Picks taken_;
  std::vector<std::uint32_t> options_;
};

}  // namespace zksim::search
