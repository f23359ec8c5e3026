#pragma once

#include "sim/scenario/cast.h"

namespace zksim {

/// Reads the "expect" of a step whose op and client have been read.
[[nodiscard]] Expectation read_expectation(const Values& values, const Cast& cast, Json json,
                                           const Step& step);

/// Reads one callback, such as "w NodeDeleted /a".
[[nodiscard]] std::string read_callback(const Values& values, Json json);

}  // namespace zksim
