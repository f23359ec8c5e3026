#pragma once

#include "sim/scenario/name_checker.h"

namespace zksim {

/// Reads the "expect" of a step whose op and client have been read.
[[nodiscard]] Expectation read_expectation(const ValueReader& values, const NameChecker& names, Json json,
                                           const Step& step);

/// Reads one callback, such as "w NodeDeleted /a".
[[nodiscard]] std::string read_callback(const ValueReader& values, Json json);

}  // namespace zksim
