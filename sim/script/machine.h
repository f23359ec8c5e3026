#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/pool.h"
#include "sim/scenario/scenario.h"
#include "sim/script/features.h"
#include "sim/script/fingerprint.h"
#include "sim/script/held.h"
#include "sim/script/interpreter.h"
#include "sim/script/turn.h"

namespace zksim::lua {

/// What all the machines of one script share.
struct ScriptContext {
  const ScriptSource& source;
  Pool& pool;
  Features foreseen;
  Release release{};
  std::vector<std::string> taken_names;  // sorted
  std::size_t pooled_bytes = 0;          // of the texts that they have added to the pool
  std::uint32_t pooled_texts = 0;        // ids from here on are new to it
  std::string bytecode;                  // made when first needed

  [[nodiscard]] const std::string& compiled();
  [[nodiscard]] PlayError error(const Error& failure) const;
};

/// One client's script, live: a coroutine for each thread that is inside it. It throws Error, after which
/// it is of no more use.
class Machine {
 public:
  static constexpr std::uint32_t kThreads = 32;

  /// `client` may be empty until the script reads `me`.
  Machine(ScriptContext& script, std::string_view client);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  /// Runs the top of the script.
  void load();
  /// `number` is unique to this input after this history, and so stands for where the turn leaves its thread.
  [[nodiscard]] Turn tell(const ScriptInput& input, std::uint32_t number);
  [[nodiscard]] std::vector<std::string> functions();
  /// Equal for machines that will do the same whatever they are told; nothing if that cannot be known.
  [[nodiscard]] std::optional<std::uint32_t> fingerprint(Fingerprints& known);
  /// Throws UnforeseenUse if the script has used a feature that the script does not foresee.
  void check_uses() const;
  /// Whether the script has read `me` although the machine has no name.
  [[nodiscard]] bool lacks_name() const { return client_.empty() && used_.has_any(Feature::Name); }
  /// The size of the first list that the latest turn looked into without having been given its order, or 0.
  [[nodiscard]] std::size_t lacks_order() const { return unordered_size_; }

  [[nodiscard]] Interpreter& interpreter() { return interpreter_; }

  // For the functions of `zk`, which `thread` is running.
  [[nodiscard]] static Machine& of(lua_State* thread);
  [[nodiscard]] const ScriptContext& script() const { return script_; }
  [[nodiscard]] std::uint32_t turn_number() const { return number_; }
  /// Ends the turn; it returns as lua_yield does. `position` stands for where the thread is, if not `number`.
  int yield(lua_State* thread, const Turn& turn, std::optional<std::uint32_t> position = {});
  /// Puts a text in the pool, which never lets go of it.
  [[nodiscard]] TextId keep(std::string_view text);
  void note_use(Feature feature) { used_.add(feature); }
  void note_metatable() { has_metatables_ = true; }
  [[nodiscard]] std::string_view read_name();
  /// For a list of children that the script looks into.
  [[nodiscard]] Permutation next_order(std::size_t size);
  [[nodiscard]] HeldFunctions& held() { return held_; }
  /// The running thread waits until the function at `index` gives true.
  void await(lua_State* thread, int index) const;

 private:
  void start(const ScriptInput& input);
  void run(Coroutine& coroutine, int arguments);
  [[nodiscard]] std::uint32_t wake_waiters();
  void note_uses_of_turn();

  ScriptContext& script_;
  std::string client_;
  Interpreter interpreter_;
  lua_State* main_ = interpreter_.main();
  HeldFunctions held_{script_.taken_names};
  std::vector<Coroutine> coroutines_;  // by slot
  std::uint32_t slot_ = 0;
  std::uint32_t number_ = 0;
  Turn turn_;
  Features used_;
  bool has_metatables_ = false;
  std::span<const Permutation> orders_;  // those of the input that are left
  std::size_t unordered_size_ = 0;
};

/// Adds `zk` to the machine's globals.
void open_zk(Machine& machine);
/// Sets ZooKeeper's calls in the table on top of the stack.
void set_calls(lua_State* thread, bool async);

// Each raises if the argument is not one.
[[nodiscard]] TextId name_argument(lua_State* thread, int index);
[[nodiscard]] PathId path_argument(lua_State* thread, int index, bool sequential = false);

}  // namespace zksim::lua
