#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/check/explore/results.h"

namespace zksim::search {

/// The states that a search has found: the shortest way to each, and where each leads without a new fault.
class Graph {
 public:
  static constexpr std::uint32_t kNobody = UINT32_MAX;

  struct Way {
    std::uint32_t from = kNobody;
    Transition transition;
    std::uint32_t length = 0;
  };

  /// Whether the state is new, or the way shorter than any before.
  bool reach(std::uint32_t state, Way way);
  [[nodiscard]] std::uint32_t length(std::uint32_t state) const { return ways_[state].length; }
  [[nodiscard]] Trail trail(Way last) const;
  [[nodiscard]] Trail trail(std::uint32_t state) const { return trail(ways_[state]); }

  /// A state counts as having a way out until it has been left, and after that only if `way_out` is called.
  void leave(std::uint32_t state) {
    left_[state] = true;
    has_way_out_[state] = false;
  }
  [[nodiscard]] bool was_left(std::uint32_t state) const { return left_[state]; }
  void way_out(std::uint32_t state) { has_way_out_[state] = true; }
  void link(std::uint32_t from, std::uint32_t to) { links_.emplace_back(to, from); }
  /// The nearest state from which no way out can be reached.
  [[nodiscard]] std::optional<std::uint32_t> nearest_trap();

  [[nodiscard]] std::size_t size() const { return ways_.size(); }
  [[nodiscard]] std::size_t bytes() const {
    return ways_.capacity() * sizeof(Way) + links_.capacity() * sizeof(links_[0]);
  }

 private:
  std::vector<Way> ways_;
  std::vector<bool> left_;
  std::vector<bool> has_way_out_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> links_;  // backwards
};

}  // namespace zksim::search
