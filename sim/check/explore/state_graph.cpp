#include "sim/check/explore/state_graph.h"

#include <algorithm>

namespace zksim::search {

bool StateGraph::relax(std::uint32_t state, Edge edge) {
  if (state == parents_.size()) {
    parents_.push_back(edge);
    expanded_.push_back(false);
    can_exit_.push_back(true);
    return true;
  }
  if (edge.length >= parents_[state].length) return false;
  parents_[state] = edge;
  return true;
}

Trail StateGraph::trail(Edge last) const {
  Trail trail;
  for (; last.from != kNoState; last = parents_[last.from]) trail.push_back(last.transition);
  trail.push_back(last.transition);
  std::reverse(trail.begin(), trail.end());
  return trail;
}

std::optional<std::uint32_t> StateGraph::nearest_trap() {
  std::sort(links_.begin(), links_.end());
  std::vector<std::uint32_t> stack;
  for (std::uint32_t state = 0; state < size(); ++state) {
    if (can_exit_[state]) stack.push_back(state);
  }
  while (!stack.empty()) {
    const std::uint32_t to = stack.back();
    stack.pop_back();
    for (auto link = std::lower_bound(links_.begin(), links_.end(), std::pair{to, 0U});
         link != links_.end() && link->first == to; ++link) {
      if (can_exit_[link->second]) continue;
      can_exit_[link->second] = true;
      stack.push_back(link->second);
    }
  }
  std::optional<std::uint32_t> nearest;
  for (std::uint32_t state = 0; state < size(); ++state) {
    if (!can_exit_[state] && (!nearest || length(state) < length(*nearest))) nearest = state;
  }
  return nearest;
}

}  // namespace zksim::search
