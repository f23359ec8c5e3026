#pragma once

#include <cstdint>

#include "sim/scenario/scenario.h"
#include "tests/generate/dice.h"

// Each takes a scenario that has its release, servers, tree and clients, and adds timing, watchers and steps.
namespace zksim {

void make_steady(Scenario& scenario, Dice& dice, std::uint32_t steps);
void make_wild(Scenario& scenario, Dice& dice, std::uint32_t steps);

}  // namespace zksim
