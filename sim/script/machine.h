#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/pool.h"
#include "sim/scenario/scenario.h"
#include "sim/script/fingerprint.h"
#include "sim/script/held.h"
#include "sim/script/interpreter.h"
#include "sim/script/turn.h"

namespace zksim::lua {

/// What all the machines of one script share.
struct Blueprint {
  const ScriptSource& source;
  Pool& pool;
  Release release{};
  std::vector<std::string> taken_names;  // sorted
  std::size_t pooled_bytes = 0;          // of the texts that they have added to the pool
  std::uint32_t pooled_texts = 0;        // ids from here on are new to it
  std::string bytecode;                  // made when first needed

  [[nodiscard]] ScriptError error(const Failure& failure) const;
};

/// One client's script, live: a coroutine for each thread that is inside it. It throws Failure, after which
/// it is of no more use.
class Machine {
 public:
  static constexpr std::uint32_t kThreads = 32;

  Machine(Blueprint& blueprint, std::string_view client);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  /// Runs the top of the script.
  void load();
  /// `number` is unique to this input after this history, and so stands for where the turn leaves its thread.
  [[nodiscard]] Turn tell(const ScriptInput& input, std::uint32_t number);
  [[nodiscard]] std::vector<std::string> functions();
  /// Equal for machines that will do the same whatever they are told; nothing if that cannot be known.
  [[nodiscard]] std::optional<std::uint32_t> fingerprint(Fingerprints& known);

  [[nodiscard]] Interpreter& interpreter() { return interpreter_; }

  // For the functions of `zk`, which `thread` is running.
  [[nodiscard]] static Machine& of(lua_State* thread);
  [[nodiscard]] const Blueprint& blueprint() const { return blueprint_; }
  [[nodiscard]] std::uint32_t turn_number() const { return number_; }
  /// Ends the turn; it returns as lua_yield does. `position` stands for where the thread is, if not `number`.
  int yield(lua_State* thread, const Turn& turn, std::optional<std::uint32_t> position = {});
  /// Puts a text in the pool, which never lets go of it.
  [[nodiscard]] TextId keep(std::string_view text);
  [[nodiscard]] Held& held() { return held_; }
  /// The running thread waits until the function at `index` gives true.
  void await(lua_State* thread, int index) const;

 private:
  void start(const ScriptInput& input);
  void run(Coroutine& coroutine, int arguments);
  [[nodiscard]] std::uint32_t wake_waiters();

  Blueprint& blueprint_;
  Interpreter interpreter_;
  lua_State* main_ = interpreter_.main();
  Held held_{blueprint_.taken_names};
  std::vector<Coroutine> coroutines_;  // by slot
  std::uint32_t slot_ = 0;
  std::uint32_t number_ = 0;
  Turn turn_;
};

/// Adds `zk` to the machine's globals.
void open_zk(Machine& machine);
/// Sets ZooKeeper's calls in the table on top of the stack.
void set_calls(lua_State* thread, bool async);

// Each raises if the argument is not one.
[[nodiscard]] TextId name_argument(lua_State* thread, int index);
[[nodiscard]] PathId path_argument(lua_State* thread, int index, bool sequential = false);

}  // namespace zksim::lua
