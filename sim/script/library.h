#pragma once

#include "sim/script/interpreter.h"

namespace zksim::lua {

/// Pushes a table of globals with all of Lua's library that a script may use, and no more. Each function in
/// it gives the same result in every run, and cannot run for long without being charged.
void push_library(Interpreter& interpreter);

/// A Lua function that calls its first argument without letting it yield, so that it cannot end the turn.
int at_once(lua_State* thread);

}  // namespace zksim::lua
