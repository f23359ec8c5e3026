#pragma once

#include "sim/scenario/lesson.h"
#include "sim/scenario/step_reader.h"

namespace zksim {

/// Reads the "ask" of a step whose op and client have been read.
[[nodiscard]] Question read_question(const ValueReader& values, const NameChecker& names, Json json,
                                     const Step& step);

[[nodiscard]] Lesson read_lesson(const ValueReader& values, const NameChecker& names, StepReader& steps,
                                 Json json);

}  // namespace zksim
