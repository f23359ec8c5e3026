#pragma once

#include "sim/script/interpreter.h"

// Tables that tell when a script looks into them, so that a search pays only for what is used.
// `partialStat{…}` lacks some fields of a stat. `unordered{…}` is a list of children that takes an order only
// when one shows.
namespace zksim::lua {

/// Makes those two functions known to literals.
void open_lazy_tables(lua_State* thread);

/// Due before a table's entries are read raw. It leaves an ordinary table as it is, and runs no Lua code.
void look_into(lua_State* thread, int table);

/// For Lua: the names of a list that has no order yet, sorted; nothing for any other value.
int unordered_names(lua_State* thread);

}  // namespace zksim::lua
