#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "sim/explain/causal/causal_graph.h"

namespace zksim {

/// The edges of a causal graph, as the parallel arrays that Boost.Graph is built from.
struct CausalEdges {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ends;  // cause and effect
  std::vector<EdgeKind> kinds;
};

[[nodiscard]] CausalEdges find_edges(std::span<const Record> records, const WatchLifetimes& watches);

}  // namespace zksim
