#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sim/course/quiz.h"

namespace zksim {

/// One sentence against a wrong answer, and where it can be seen.
struct Objection {
  Text text;
  std::optional<std::size_t> record;  // in the lesson's run
  Witness run;                        // or in another order of its race
};

/// Why the option is not what happens. It has at least one sentence, unless the option is the answer.
[[nodiscard]] std::vector<Objection> why_not(const Quiz& quiz, std::size_t option, Language language);

}  // namespace zksim
