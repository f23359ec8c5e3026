#pragma once

#include "sim/check/explore/execution.h"
#include "sim/check/explore/survey.h"

namespace zksim::search {

/// Where a recording wants the actions that a player takes from this state, or null.
[[nodiscard]] std::vector<ScheduleEntry>* entries_for(Recording& recording, const State& state);

/// The scenario with the schedules that make it play like the recording's run.
[[nodiscard]] Witness witness(const Program& program, const Survey& survey, const Recording& recording);

}  // namespace zksim::search
