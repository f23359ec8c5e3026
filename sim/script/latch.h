#pragma once

#include <cstdint>

#include "sim/script/interpreter.h"

// zk.latch() gives a script a function that keeps its first call's arguments, and returns them ever after.
// It is written in C++, so that a search can recognize a latch that has fired and does nothing more.
namespace zksim::lua {

int new_latch(lua_State* thread);

enum class Latch : std::uint8_t { None, Fresh, Called };
[[nodiscard]] Latch latch_at(lua_State* thread, int index);

}  // namespace zksim::lua
