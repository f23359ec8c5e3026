#include "sim/script/checks.h"

#include "sim/script/machine.h"
#include "sim/script/plain.h"

namespace zksim {
namespace {

int ask(lua_State* thread) {
  const auto& answer = **static_cast<const Checks::Answerer**>(lua_touserdata(thread, lua_upvalueindex(1)));
  StateQuery query{
      .kind = from_word<StateQuery::Kind>(lua::text_argument(thread, 1)).value_or(StateQuery::Kind::Data)};
  if (query.kind < StateQuery::Kind::Published) {
    query.path = lua::path_argument(thread, 2);
  } else {
    query.name = lua::name_argument(thread, 2);
  }
  constexpr double kInstructionsPerQuery = 100;
  lua::Interpreter::of(thread).charge(thread, kInstructionsPerQuery);
  const int loaded = lua::load_literals(thread, answer(query));
  return lua::run_literals(thread, loaded);
}

// Pushes the globals of a check.
void open_checks(lua::Interpreter& interpreter, const Checks::Answerer& answer) {
  static const std::string bytecode = lua::compile_bundled("checks.lua");
  lua_State* thread = interpreter.main();
  lua::push_compiled(thread, bytecode);
  lua::push_root(thread, lua::kGlobals);
  *static_cast<const Checks::Answerer**>(lua_newuserdatauv(thread, sizeof(void*), 0)) = &answer;
  lua_pushcclosure(thread, lua::guarded<ask>, 1);
  interpreter.call(2);
}

bool evaluate(lua::Interpreter& interpreter, const std::string& check) {
  lua_State* thread = interpreter.main();
  lua::push_compiled(thread, lua::compile("return " + check, "=check"));
  lua_pushvalue(thread, -2);
  lua_setupvalue(thread, -2, 1);
  interpreter.call(0);
  // In Lua 0 and "" are true, so a check that lacks its comparison could never fail.
  if (!lua_isboolean(thread, -1) && !lua_isnil(thread, -1)) {
    throw lua::Failure{.message =
                           std::string{"it must give true or false, not a "} + luaL_typename(thread, -1)};
  }
  return lua_toboolean(thread, -1) != 0;
}

}  // namespace

struct Checks::Parts {
  Parts(const Scenario& scenario, Pool& pool)
      : blueprint{.source = scenario.script ? *scenario.script : no_script, .pool = pool} {}
  ScriptSource no_script;
  lua::Blueprint blueprint;
};

Checks::Checks(const Scenario& scenario, Pool& pool) : parts_{std::make_unique<Parts>(scenario, pool)} {}
Checks::~Checks() = default;

bool Checks::run(const Property& property, const Answerer& answer) {
  try {
    lua::Machine machine{parts_->blueprint, ""};
    open_checks(machine.interpreter(), answer);
    machine.load();
    return evaluate(machine.interpreter(), property.check);
  } catch (const lua::Failure& failure) {
    const std::string message = failure.line > 0 ? parts_->blueprint.error(failure).what() : failure.message;
    throw ScriptError{property.place, "in this property's check: " + message, failure.limit};
  }
}

}  // namespace zksim
