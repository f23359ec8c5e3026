#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/explain/causal/causal_graph.h"

namespace zksim {

/// Watchers whose callbacks set each other off, round and round.
struct Loop {
  std::vector<std::size_t> callbacks;  // one lap's CallbackStarted records, each set off by the last
  std::size_t laps = 0;                // how often its first watcher was set off by the loop
};

/// The cycles among watchers that the run went round, the busiest first.
[[nodiscard]] std::vector<Loop> find_loops(std::span<const Record> records, const CausalGraph& graph);

}  // namespace zksim
