#pragma once

#include <cstddef>
#include <string>

#include "sim/play/player.h"
#include "sim/scenario/source.h"

namespace zksim {

struct Update {
  std::string text;
  std::size_t steps = 0;  // how many were changed
};

/// The scenario's text with expectations from a run. A top-level step with none, or with `"expect": {}`, gets
/// its result and callbacks, and the state if that is small or the step is the last. Elsewhere only the
/// values that fail are replaced. Nothing else in the text changes. Nor does anything if the run does not
/// finish, or an expectation in a repeat whose turns differ.
[[nodiscard]] Update update_expectations(const Source& source, Limits limits = {});

}  // namespace zksim
