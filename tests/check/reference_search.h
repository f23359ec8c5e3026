#pragma once

#include <optional>
#include <vector>

#include "sim/check/explore.h"

namespace zksim {

struct ReferenceAnswer {
  std::vector<RaceOutcome> outcomes;  // with repeats
  bool some_hold = false;
  bool some_fail = false;
  bool never_so = false;  // a `sometimes` is true in no run
};

/// Tries every action, fault and open order of a scenario whose last step is its only race, and leaves
/// nothing out of a state but its times. It shares the model with the explorer, and none of the search.
/// Nothing if there are more states than `options.max_states`.
[[nodiscard]] std::optional<ReferenceAnswer> reference_search(const Scenario& scenario,
                                                              const ExploreOptions& options);

}  // namespace zksim
