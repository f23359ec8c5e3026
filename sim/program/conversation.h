#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/model/action.h"
#include "sim/program/state.h"

// What a thread tells its script next, and what the script answers. Nothing here changes the world, so a
// search can ask what a turn would do before it takes it.
namespace zksim {

/// The thread's slot, if it is inside the script.
[[nodiscard]] std::optional<std::uint32_t> slot_of(const Process& process, HandleId handle);
/// The application thread's is 0; an EventThread gets the first other one that is free.
[[nodiscard]] std::uint32_t free_slot(const Process& process, HandleId handle);

/// Whether the callback is one of the script's functions.
[[nodiscard]] bool is_scripts(const Process& process, const Callback& callback);
/// Whether the watcher is a latch that has been called, and so does nothing more.
[[nodiscard]] bool is_latched(const Process& process, WatcherId watcher);

[[nodiscard]] ScriptInput callback_input(const Program& program, const State& state, ThreadId thread,
                                         const Callback& callback);
/// For a thread that is inside the script, and can go on.
[[nodiscard]] ScriptInput resume_input(const Program& program, const State& state, ClientId client,
                                       std::uint32_t slot);

/// One action's exchange with a client's script. It keeps `process.history` and the watchers up to date, and
/// throws PlayError.
class Conversation {
 public:
  Conversation(const Program& program, const State& state, ClientId client, Process& process,
               Arranger* arranger)
      : program_{program}, state_{state}, client_{client}, process_{process}, arranger_{arranger} {}

  /// Answers the script's questions until its turn ends in an effect.
  Turn hold(const ScriptInput& input);
  /// A script that kept every function it was ever given would never be in the same state twice.
  void forget_watchers();

  std::vector<std::uint32_t> woken;  // slots whose wait is over, in that order
  bool asked_world = false;          // for a session or a shared value
  bool met_open_order = false;

 private:
  Turn tell(const ScriptInput& input);
  Turn tell_again(ScriptInput input, Turn question);
  std::string answer(const Turn& turn);

  const Program& program_;
  const State& state_;
  ClientId client_;
  Process& process_;
  Arranger* arranger_;  // may be null
};

/// How far a thread's action reaches.
enum class Reach : std::uint8_t {
  Script,  // it is a script's turn that only its variables and its own thread notice
  Client,  // also the handle, or it is no script's turn
  All,     // it publishes or fails, or may in another open order
};

/// For an enabled Strand, Application or EventThread action of a client, in a scenario with a script.
/// `scratch` is overwritten.
[[nodiscard]] Reach reach_of(const Program& program, const State& state, Action action, Process& scratch);

}  // namespace zksim
