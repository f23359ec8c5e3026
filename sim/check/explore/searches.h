#pragma once

#include "sim/check/explore/results.h"
#include "sim/check/explore/state_table.h"

namespace zksim::search {

enum class OnFailure : std::uint8_t { Stop, GoOn };

/// Visits every state, nearest first.
void search_all(Space& space, StateTable& states, const ExploreOptions& options, OnFailure on_failure,
                Results& results);

/// Plays seeded random runs, in which some clients are far slower than others.
void search_at_random(Space& space, const ExploreOptions& options, OnFailure on_failure, Results& results);

/// The ending of the run by the clock, if it can be shown within so many states that no order settles a
/// top-level step once its schedule is over.
[[nodiscard]] std::optional<Ending> find_livelock(const Scenario& scenario, std::size_t step,
                                                  std::uint64_t max_states);

}  // namespace zksim::search
