#include "sim/script/fingerprint.h"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <unordered_map>
#include <vector>

#include "sim/script/bytecode.h"
#include "sim/script/held_functions.h"
#include "sim/script/plain_data.h"

namespace zksim::lua {
namespace {

constexpr const char* kPosition = "position";

template <class Value>
void append(std::string& text, Value value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(Value)>>(value);
  text.append(bytes.data(), bytes.size());
}

}  // namespace

void push_position(lua_State* thread, std::uint32_t position) {
  *static_cast<std::uint32_t*>(lua_newuserdatauv(thread, sizeof(position), 0)) = position;
  luaL_newmetatable(thread, kPosition);
  lua_setmetatable(thread, -2);
}

std::optional<std::uint32_t> position_at(lua_State* thread, int index) {
  const auto* position = static_cast<const std::uint32_t*>(luaL_testudata(thread, index, kPosition));
  return position != nullptr ? std::optional{*position} : std::nullopt;
}

// Objects are numbered as they are met, breadth first. Each is described apart, so that the many that never
// change are stored once.
class Fingerprints::Walk {
 public:
  Walk(Fingerprints& known, lua_State* main) : known_{known}, main_{main} { lua_newtable(main_); }
  ~Walk() {
    // Restore the variables backwards, since the values of `...` are also among their caller's temporaries.
    for (; !variables_.empty(); variables_.pop_back()) {
      Variable& variable = variables_.back();
      lua_rawgeti(main_, queue_, variable.saved);
      lua_xmove(main_, variable.thread, 1);
      lua_setlocal(variable.thread, &variable.frame, variable.number);
    }
    lua_settop(main_, queue_ - 1);
  }
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;

  std::optional<std::uint32_t> all(std::string_view client, std::span<const Coroutine> coroutines,
                                   bool metamethods) {
    part_ = client;
    end_part();
    describe_roots();
    describe_objects();
    for (std::size_t slot = 0; slot < coroutines.size(); ++slot) {
      if (coroutines[slot].thread != nullptr) describe_thread(slot, coroutines[slot], metamethods);
    }
    return finish();
  }

  std::optional<std::uint32_t> global(std::string_view name) {
    push_root(main_, kGlobals);
    objects_[lua_topointer(main_, -1)] = 0;
    push_text(main_, name);
    lua_rawget(main_, -2);
    lua_remove(main_, -2);
    describe_value();
    end_part();
    return finish();
  }

 private:
  struct Variable {
    lua_State* thread = nullptr;
    lua_Debug frame{};
    int number = 0;
    lua_Integer saved = 0;
  };

  std::optional<std::uint32_t> finish() {
    describe_objects();
    describe_upvalues();
    return comparable_ ? std::optional{known_.number(whole_)} : std::nullopt;
  }

  void describe_roots() {
    lua_pushliteral(main_, "");
    lua_getmetatable(main_, -1);
    describe_value();
    lua_pop(main_, 1);
    for (const Root root : {kGlobals, kHeld, kConditions}) {
      push_root(main_, root);
      describe_value();
    }
    end_part();
  }

  void describe_thread(std::size_t slot, const Coroutine& coroutine, bool metamethods) {
    lua_State* thread = coroutine.thread;
    append(part_, slot);
    append(part_, coroutine.is_callback);
    lua_checkstack(thread, 1);
    lua_Debug frame{};
    bool ambiguous = metamethods;
    for (int level = 0; lua_getstack(thread, level, &frame) != 0; ++level) {
      lua_getinfo(thread, "fl", &frame);
      lua_xmove(thread, main_, 1);
      ambiguous = ambiguous || (frame.currentline > 0 && known_.has_several_calls(main_, frame.currentline));
      part_ += 'F';
      append(part_, frame.currentline);
      describe_value();
      for (int number = -1; take_variable(thread, frame, number);) --number;  // the values of `...`
      part_ += 'V';
      for (int number = 1; take_variable(thread, frame, number);) ++number;
    }
    if (ambiguous) append(part_, coroutine.position);
    end_part();
  }

  // Describes a local variable. Until the walk ends the variable holds its own address, which shows the open
  // upvalues that refer to it.
  bool take_variable(lua_State* thread, const lua_Debug& frame, int number) {
    const char* name = lua_getlocal(thread, &frame, number);
    if (name == nullptr) return false;
    part_.append(name).append(1, '=');
    lua_xmove(thread, main_, 1);
    lua_pushvalue(main_, -1);
    Variable& variable =
        variables_.emplace_back(Variable{thread, frame, number, -std::ssize(variables_) - 1});
    lua_rawseti(main_, queue_, variable.saved);
    lua_pushlightuserdata(thread, &variable);
    lua_setlocal(thread, &frame, number);
    describe_value();
    return true;
  }

  // Describes the value on top of the stack, and pops it.
  void describe_value() {
    const int type = lua_type(main_, -1);
    part_ += static_cast<char>(type);
    if (type == LUA_TBOOLEAN) append(part_, lua_toboolean(main_, -1));
    if (type == LUA_TNUMBER) describe_number();
    if (type == LUA_TLIGHTUSERDATA)
      append(part_, static_cast<const Variable*>(lua_touserdata(main_, -1))->saved);
    if (type == LUA_TSTRING) {
      append(part_, lua_rawlen(main_, -1));
      part_ += text_argument(main_, -1);
    }
    if (type >= LUA_TTABLE) {
      const auto [place, is_new] = objects_.try_emplace(lua_topointer(main_, -1), met_ + 1);
      append(part_, place->second);
      if (is_new) return lua_rawseti(main_, queue_, ++met_);
    }
    lua_pop(main_, 1);
  }

  void describe_number() {
    const bool whole = lua_isinteger(main_, -1) != 0;
    append(part_, whole);
    append(part_, whole ? lua_tointeger(main_, -1) : std::bit_cast<lua_Integer>(lua_tonumber(main_, -1)));
  }

  void describe_objects() {
    for (; described_ < met_; lua_settop(main_, queue_)) {
      const int type = lua_rawgeti(main_, queue_, ++described_);
      part_ += static_cast<char>(type);
      if (type == LUA_TTABLE) {
        describe_table();
      } else if (type == LUA_TFUNCTION) {
        describe_function();
      } else if (!position_at(main_, -1)) {
        comparable_ = false;
      }
      end_part();
    }
  }

  void describe_table() {
    append(part_, lua_rawlen(main_, -1));
    if (lua_getmetatable(main_, -1) == 0) lua_pushnil(main_);
    describe_value();
    comparable_ = comparable_ && push_sorted_keys(main_, -1);
    for (lua_Integer i = 1; comparable_ && lua_rawgeti(main_, -1, i) != LUA_TNIL; ++i) {
      lua_pushvalue(main_, -1);
      describe_value();
      lua_rawget(main_, -3);
      describe_value();
    }
  }

  // A function's upvalues are described later, once every local variable holds its address.
  void describe_function() {
    const lua_CFunction native = lua_tocfunction(main_, -1);
    append(part_, native);
    if (native == nullptr) append(part_, known_.number(dump(main_, false)));
    functions_.push_back(described_);
  }

  void describe_upvalues() {
    for (std::size_t done = 0; done < functions_.size(); describe_objects()) {
      lua_rawgeti(main_, queue_, functions_[done++]);
      for (int i = 1; lua_getupvalue(main_, -1, i) != nullptr; ++i) {
        append(
            part_,
            upvalues_.try_emplace(lua_upvalueid(main_, -2, i), static_cast<std::uint32_t>(upvalues_.size()))
                .first->second);
        describe_value();
      }
      lua_pop(main_, 1);
      end_part();
    }
  }

  void end_part() {
    append(whole_, known_.number(part_));
    part_.clear();
  }

  Fingerprints& known_;
  lua_State* main_;
  int queue_ = lua_gettop(main_) + 1;  // a table: the objects met, from 1, and the variables' values, from -1
  std::uint32_t met_ = 0;
  std::uint32_t described_ = 0;
  std::unordered_map<const void*, std::uint32_t> objects_;
  std::unordered_map<const void*, std::uint32_t> upvalues_;
  std::vector<std::uint32_t> functions_;
  std::deque<Variable> variables_;
  std::string part_;
  std::string whole_;
  bool comparable_ = true;
};

std::optional<std::uint32_t> Fingerprints::of(lua_State* main, std::string_view client,
                                              std::span<const Coroutine> coroutines, bool metamethods) {
  return Walk{*this, main}.all(client, coroutines, metamethods);
}

std::optional<std::uint32_t> Fingerprints::of_global(lua_State* main, std::string_view name) {
  return Walk{*this, main}.global(name);
}

bool Fingerprints::has_several_calls(lua_State* main, int line) {
  const std::string bytecode = dump(main, false);
  const auto [place, is_new] = several_calls_.try_emplace(number(bytecode));
  if (is_new) place.value() = lines_with_several_calls(bytecode);
  return std::binary_search(place->second.begin(), place->second.end(), line);
}

std::uint32_t Fingerprints::number(const std::string& description) {
  constexpr std::size_t kEntryBytes = 96;
  const auto [entry, is_new] = numbers_.try_emplace(description, static_cast<std::uint32_t>(numbers_.size()));
  if (is_new) bytes_ += description.size() + kEntryBytes;
  return entry->second;
}

}  // namespace zksim::lua
