#pragma once

#include "sim/check/explore/results.h"
#include "sim/check/explore/state_table.h"

namespace zksim::search {

enum class OnFailure : std::uint8_t { Stop, GoOn };

/// Visits every state, those of the shortest runs first.
void search_all(StateSpace& space, StateTable& states, const ExploreOptions& options, OnFailure on_failure,
                Results& results);

/// Plays seeded random runs, in which some clients are far slower than others.
void search_at_random(StateSpace& space, const ExploreOptions& options, OnFailure on_failure,
                      Results& results);

/// Returns a livelock if a search of at most `max_states` shows that no order settles this top-level step
/// once its schedule is over.
[[nodiscard]] std::optional<Ending> find_livelock(const Scenario& scenario, std::size_t step,
                                                  std::uint64_t max_states);

}  // namespace zksim::search
