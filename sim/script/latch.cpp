#include "sim/script/latch.h"

namespace zksim::lua {
namespace {

// A latch keeps its first call's arguments, as a list headed by their count, and returns them ever after.
int call_latch(lua_State* thread) {
  const int kept = lua_upvalueindex(1);
  if (const int count = lua_gettop(thread); count > 0 && lua_isnil(thread, kept)) {
    lua_createtable(thread, count + 1, 0);
    lua_replace(thread, kept);
    lua_pushinteger(thread, count);
    lua_insert(thread, 1);
    for (int i = count + 1; i > 0; --i) lua_rawseti(thread, kept, i);
  }
  if (lua_isnil(thread, kept)) return 0;
  lua_rawgeti(thread, kept, 1);
  const auto count = static_cast<int>(lua_tointeger(thread, -1));
  luaL_checkstack(thread, count, nullptr);
  Interpreter::of(thread).charge(thread, count);
  for (int i = 1; i <= count; ++i) lua_rawgeti(thread, kept, i + 1);
  return count;
}

}  // namespace

int new_latch(lua_State* thread) {
  lua_pushnil(thread);
  lua_pushcclosure(thread, guarded<call_latch>, 1);
  return 1;
}

Latch latch_at(lua_State* thread, int index) {
  if (lua_tocfunction(thread, index) != guarded<call_latch>) return Latch::None;
  lua_getupvalue(thread, index, 1);
  const bool called = !lua_isnil(thread, -1);
  lua_pop(thread, 1);
  return called ? Latch::Called : Latch::Fresh;
}

}  // namespace zksim::lua
