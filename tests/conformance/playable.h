#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/platform/mistake.h"
#include "sim/scenario/scenario.h"

namespace zksim::conformance {

/// The first thing in the scenario that cannot be played on real ZooKeeper.
[[nodiscard]] std::optional<Mistake> why_unplayable(const Scenario& scenario);

/// Makes the scenario one that zksim and the given release can play alike, and drops its expectations.
/// Returns a note for each change that the user should know of.
std::vector<std::string> fit(Scenario& scenario, Release release);

}  // namespace zksim::conformance
