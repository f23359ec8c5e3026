#pragma once

#include "sim/check/explore/space.h"

namespace zksim::search {

/// Leaves out of a written run whatever it can still fail without, in the same way, and gives the failure
/// with that run. A random run has much to spare; the shortest has only safe actions of bystanders.
[[nodiscard]] Counterexample shrunk(Space& space, Execution& run, const Counterexample& failure);

}  // namespace zksim::search
