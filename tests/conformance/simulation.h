#pragma once

#include <optional>
#include <vector>

#include "sim/platform/mistake.h"
#include "sim/scenario/scenario.h"

namespace zksim::conformance {

/// zksim's side of a comparison.
struct Simulation {
  std::vector<Outcome> outcomes;  // of the top-level steps
  Millis time = 0;
  std::optional<Mistake> obstacle;  // why real ZooKeeper should not be asked
};

[[nodiscard]] Simulation simulate(const Scenario& scenario);

}  // namespace zksim::conformance
