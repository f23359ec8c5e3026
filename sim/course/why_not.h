#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sim/course/quiz.h"

namespace zksim {

/// One sentence against a wrong answer, and where it can be seen.
struct Objection {
  Text text;
  std::optional<std::size_t> record;  // the record of the lesson's run that shows it
  Witness run;                        // or another order of the race that does
};

/// Why the option is not what happens. It has at least one sentence, unless the option is the answer.
[[nodiscard]] std::vector<Objection> why_not(const Quiz& quiz, std::size_t option, Language language);

}  // namespace zksim
