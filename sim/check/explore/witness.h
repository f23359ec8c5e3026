#pragma once

#include "sim/check/explore/execution.h"
#include "sim/check/explore/survey.h"

namespace zksim::search {

/// Returns the list in which to record the actions taken from this state, or null if they are not recorded.
[[nodiscard]] std::vector<ScheduleEntry>* entries_for(Recording& recording, const State& state);

/// Returns the scenario with schedules that make it replay the recorded run.
[[nodiscard]] Witness witness(const Program& program, const Survey& survey, const Recording& recording);

}  // namespace zksim::search
