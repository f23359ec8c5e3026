#pragma once

#include "sim/check/explore/keys.h"
#include "sim/check/explore/results.h"

namespace zksim::search {

enum class OnFailure : std::uint8_t { Stop, GoOn };

/// Visits every state, nearest first.
void search_all(Space& space, Keys& keys, const ExploreOptions& options, OnFailure on_failure,
                Results& results);

/// Plays seeded random runs, in which some clients are far slower than others.
void search_at_random(Space& space, const ExploreOptions& options, OnFailure on_failure, Results& results);

}  // namespace zksim::search
