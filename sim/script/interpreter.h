#pragma once

#include <cstddef>
#include <cstdint>
#include <lua.hpp>
#include <optional>
#include <string>
#include <string_view>

// A Lua interpreter with limits on instructions and memory, and helpers for C++ functions that Lua calls.
//
// Lua raises errors and yields by longjmp, which runs no destructor. So code that Lua calls keeps three
// rules: it is registered as `guarded<f>`; it reports by `raise`; and while it owns an object with a
// destructor, it uses Lua only under an `UnlimitedMemory`, and then neither runs Lua code nor calls a
// luaL_check function that can fail.
namespace zksim::lua {

static_assert(LUA_VERSION_NUM == 504, "scripts are Lua 5.4");

inline constexpr std::int64_t kInstructionsPerTurn = 20'000'000;
inline constexpr std::size_t kMemoryBytes = std::size_t{32} << 20U;
inline constexpr std::size_t kStringBytes = std::size_t{2} << 20U;

/// What the user's text is called inside Lua, and in the messages that it can catch.
inline constexpr const char* kScriptChunk = "=script";

/// Lua code has failed.
struct Error {
  enum class Cause : std::uint8_t {
    Mistake,
    Error,      // the script has called `error`
    Assertion,  // its `assert` has failed
    Limit,
  };
  std::uint32_t line = 0;  // the script's line; 0 if the error was elsewhere
  std::string message;
  Cause cause = Cause::Mistake;
};

/// A Lua state that stops at its limits. They hold only inside `resume`, so that the host can always push and
/// read values without protection.
class Interpreter {
 public:
  Interpreter();
  ~Interpreter() { lua_close(main_); }
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  [[nodiscard]] static Interpreter& of(lua_State* thread);
  [[nodiscard]] lua_State* main() const { return main_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Starts or resumes a coroutine with a full budget; false if it yields. Throws Error.
  bool resume(lua_State* thread, int arguments);
  /// Calls the function below the arguments on the main stack, and leaves its first result. Throws Error.
  void call(int arguments);

  /// Counts work that the instruction hook cannot see, and raises once the budget is spent.
  void charge(lua_State* thread, double instructions);
  /// Called when pcall has caught an error. It raises a limit again, so that scripts cannot catch one.
  void caught(lua_State* thread, int status);
  void note_raised(Error::Cause cause) { raised_ = cause; }
  /// Runs a function for Lua, and makes a Lua error of what it throws once its objects are gone.
  static int guard(lua_State* thread, lua_CFunction function);

 private:
  friend class UnlimitedMemory;

  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  static void count(lua_State* thread, lua_Debug* where);
  void stop(lua_State* thread, const std::string& limit);

  std::size_t bytes_ = 0;
  std::size_t longest_string_ = 0;
  double budget_ = 0;
  int unlimited_ = 0;
  bool running_ = false;
  Error::Cause raised_{};
  std::optional<Error> stopped_;  // set for good once a limit is met
  std::string thrown_;            // the message that `guard` is raising
  lua_State* main_;
};

/// While one lives, Lua gets all the memory that it asks for, and so has no error to raise. Making one raises
/// if an earlier one has taken the script past its limit.
class UnlimitedMemory {
 public:
  explicit UnlimitedMemory(lua_State* thread);
  ~UnlimitedMemory() { --interpreter_.unlimited_; }
  UnlimitedMemory(const UnlimitedMemory&) = delete;
  UnlimitedMemory& operator=(const UnlimitedMemory&) = delete;

 private:
  Interpreter& interpreter_;
};

template <lua_CFunction function>
int guarded(lua_State* thread) {
  return Interpreter::guard(thread, function);
}

/// Compiles Lua source to bytecode. Throws Error.
[[nodiscard]] std::string compile(std::string_view text, const char* name);
/// Compiles one of this folder's .lua files without line numbers, so that errors point at the user's lines.
[[nodiscard]] std::string compile_bundled(std::string_view file);
/// Pushes the function of bytecode that `compile` made.
void push_compiled(lua_State* thread, std::string_view bytecode);
/// The bytecode of the Lua function on top of the stack.
[[nodiscard]] std::string dump(lua_State* thread, bool strip);

/// The innermost line of the script on a thread's stack, or 0.
[[nodiscard]] std::uint32_t script_line(lua_State* thread);

/// Fails the `guarded` function that is running, with an error that the script can catch.
[[noreturn]] void raise(std::string message);
/// Makes room for LUA_MINSTACK more values, or raises.
void reserve_stack(lua_State* thread);

/// A string argument, or a number as one.
[[nodiscard]] inline std::string_view text_argument(lua_State* thread, int index) {
  std::size_t size = 0;
  const char* text = luaL_checklstring(thread, index, &size);
  return {text, size};
}

inline void push_text(lua_State* thread, std::string_view text) {
  lua_pushlstring(thread, text.data(), text.size());
}

}  // namespace zksim::lua
