#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "sim/explain/causal_graph.h"

namespace zksim {

/// The edges of a causal graph, side by side.
struct CausalLinks {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ends;  // cause and effect
  std::vector<Tie> ties;
};

/// Works out each record's causes from the records before it, in one pass.
[[nodiscard]] CausalLinks link_records(std::span<const Record> records, const Pool& pool);

}  // namespace zksim
