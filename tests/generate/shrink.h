#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sim/scenario/scenario.h"

namespace zksim {

/// Given scenarios in order of preference, returns one that still shows the fault, if any does.
using FaultSearch = std::function<std::optional<Scenario>(const std::vector<Scenario>& candidates)>;

/// Takes away steps, clients, nodes and options for as long as the fault stays. A candidate is always a
/// valid file, but may fail to play, such as when it has kept a `connect` and lost its `close`.
[[nodiscard]] Scenario shrink_by_search(Scenario scenario, const FaultSearch& search);

/// The same, for a test that looks at one scenario at a time.
[[nodiscard]] Scenario shrink(Scenario scenario, const std::function<bool(const Scenario&)>& shows_fault);

}  // namespace zksim
