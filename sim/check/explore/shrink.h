#pragma once

#include "sim/check/explore/state_space.h"

namespace zksim::search {

/// Drops every move of a recorded run that it still fails without, and returns the failure with that run. A
/// random run has many to drop; a shortest run has only the safe actions of uninvolved clients.
[[nodiscard]] Counterexample shrunk(StateSpace& space, Execution& run, const Counterexample& failure);

}  // namespace zksim::search
