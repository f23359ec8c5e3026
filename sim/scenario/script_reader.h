#pragma once

#include <vector>

#include "sim/scenario/source.h"
#include "sim/scenario/values.h"

// The parts of a scenario that hold Lua. Here they are only text.
namespace zksim {

[[nodiscard]] ScriptSource read_script(const Values& values, Json json, const Source& source);
[[nodiscard]] std::vector<Property> read_properties(const Values& values, Json json);

}  // namespace zksim
