#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/check/explore/results.h"

namespace zksim::search {

/// The states that a search has found: the shortest path to each, and their edges for finding livelocks.
class StateGraph {
 public:
  static constexpr std::uint32_t kNoState = UINT32_MAX;

  struct Edge {
    std::uint32_t from = kNoState;
    Transition transition;
    std::uint32_t length = 0;
  };

  /// Records the edge, and returns true, if the state is new or this path to it is the shortest yet.
  bool relax(std::uint32_t state, Edge edge);
  [[nodiscard]] std::uint32_t length(std::uint32_t state) const { return parents_[state].length; }
  [[nodiscard]] Trail trail(Edge last) const;
  [[nodiscard]] Trail trail(std::uint32_t state) const { return trail(parents_[state]); }

  /// An unexpanded state is assumed to have an exit. An expanded one has none until `mark_exit` is called.
  void mark_expanded(std::uint32_t state) {
    expanded_[state] = true;
    can_exit_[state] = false;
  }
  [[nodiscard]] bool is_expanded(std::uint32_t state) const { return expanded_[state]; }
  void mark_exit(std::uint32_t state) { can_exit_[state] = true; }
  void link(std::uint32_t from, std::uint32_t to) { links_.emplace_back(to, from); }
  /// The nearest state from which no exit can be reached without a new fault, which is a livelock.
  [[nodiscard]] std::optional<std::uint32_t> nearest_trap();

  [[nodiscard]] std::size_t size() const { return parents_.size(); }
  [[nodiscard]] std::size_t bytes() const {
    return parents_.capacity() * sizeof(Edge) + links_.capacity() * sizeof(links_[0]);
  }

 private:
  std::vector<Edge> parents_;
  std::vector<bool> expanded_;
  std::vector<bool> can_exit_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> links_;  // (to, from), for searching backwards
};

}  // namespace zksim::search
