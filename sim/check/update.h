#pragma once

#include <cstddef>
#include <string>

#include "sim/play/player.h"
#include "sim/scenario/source.h"

namespace zksim {

struct Update {
  std::string text;
  std::size_t steps = 0;  // how many steps were changed
};

/// Returns the scenario's text with expectations from a run. A top-level step with none, or with `"expect":
/// {}`, gets its result and callbacks, and the state if that is small or the step is the last. Elsewhere only
/// the values that fail are replaced. The rest of the text is kept, as is an expectation in a repeat whose
/// turns differ. If the run does not finish, nothing changes.
[[nodiscard]] Update update_expectations(const Source& source, Limits limits = {});

}  // namespace zksim
