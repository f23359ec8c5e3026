#include "sim/check/explore/graph.h"

#include <algorithm>

namespace zksim::search {

bool Graph::reach(std::uint32_t state, Way way) {
  if (state == ways_.size()) {
    ways_.push_back(way);
    left_.push_back(false);
    has_way_out_.push_back(true);
    return true;
  }
  if (way.length >= ways_[state].length) return false;
  ways_[state] = way;
  return true;
}

Trail Graph::trail(Way last) const {
  Trail trail;
  for (; last.from != kNobody; last = ways_[last.from]) trail.push_back(last.transition);
  trail.push_back(last.transition);
  std::reverse(trail.begin(), trail.end());
  return trail;
}

std::optional<std::uint32_t> Graph::nearest_trap() {
  std::sort(links_.begin(), links_.end());
  std::vector<std::uint32_t> free;
  for (std::uint32_t state = 0; state < size(); ++state) {
    if (has_way_out_[state]) free.push_back(state);
  }
  while (!free.empty()) {
    const std::uint32_t to = free.back();
    free.pop_back();
    for (auto link = std::lower_bound(links_.begin(), links_.end(), std::pair{to, 0U});
         link != links_.end() && link->first == to; ++link) {
      if (has_way_out_[link->second]) continue;
      has_way_out_[link->second] = true;
      free.push_back(link->second);
    }
  }
  std::optional<std::uint32_t> nearest;
  for (std::uint32_t state = 0; state < size(); ++state) {
    if (!has_way_out_[state] && (!nearest || length(state) < length(*nearest))) nearest = state;
  }
  return nearest;
}

}  // namespace zksim::search
