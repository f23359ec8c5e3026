#pragma once

#include "sim/scenario/lesson.h"
#include "sim/scenario/step_reader.h"

namespace zksim {

/// Reads the "ask" of a step whose op and client have been read.
[[nodiscard]] Question read_question(const Values& values, const Cast& cast, Json json, const Step& step);

[[nodiscard]] Lesson read_lesson(const Values& values, const Cast& cast, StepReader& steps, Json json);

}  // namespace zksim
