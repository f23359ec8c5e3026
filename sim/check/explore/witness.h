#pragma once

#include "sim/check/explore/branch.h"
#include "sim/check/explore/survey.h"

namespace zksim::search {

/// Where a transcript wants the actions that a player takes from this state, or null.
[[nodiscard]] std::vector<ScheduleEntry>* entries_for(Transcript& transcript, const State& state);

/// The scenario with the schedules that make it play like the transcript's run.
[[nodiscard]] Witness witness(const Program& program, const Survey& survey, const Transcript& transcript);

}  // namespace zksim::search
