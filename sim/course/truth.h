#pragma once

#include <string>

#include "sim/course/course.h"
#include "sim/scenario/lesson.h"

namespace zksim {

/// What a run says to the question of its last step, in the form of an option. The parts of an inner list may
/// come in any order. Not for Topic::Often. Throws BadInput if the run says nothing.
[[nodiscard]] Callbacks truth_of(const History& history, const Question& question);

/// What Topic::First calls an event: "w NodeDeleted /a" or "getData /a". Empty for one of another kind.
[[nodiscard]] std::string happening(const Event& event, const Pool& pool);

}  // namespace zksim
