#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/model/ids.h"
#include "sim/scenario/outcome.h"
#include "sim/script/turn.h"

namespace zksim {

class Program;
struct State;

/// A thread that is inside the script.
struct ScriptThread {
  enum class Stage : std::uint8_t {
    Free,      // the slot is unused
    Calling,   // in a blocking call
    Running,   // it goes on when its Thread is due
    Sleeping,  // likewise, but no step waits for an application thread that sleeps
    Waiting,   // in zk.wait
    Choosing,  // among `options`
  };
  Stage stage = Stage::Free;
  std::uint8_t options = 0;
  HandleId handle;         // whose EventThread it is; none for the application thread
  std::uint32_t line = 0;  // of the script's text, from 1
  std::uint32_t draw = 0;  // seeds its choice; like a time, it is no part of what a state means
};

/// A value that a script has made visible, as Lua would write it.
struct Published {
  TextId name;
  TextId value;
};

/// Where one client's script stands.
struct Process {
  HistoryId history;                  // none until it first runs
  std::vector<ScriptThread> threads;  // by the script's slots: the application thread's is 0
  std::vector<WatcherId> watchers;    // its functions that the client library may still call
  std::vector<WatcherId> latched;     // those of them that are latches, and have been called
  std::vector<Published> published;   // in name order
  std::uint32_t draws = 0;
  std::uint32_t late_sleeps = 0;  // and timed waits, that it has begun after the last step
};

/// What a client has published or, for no client, the values that all share (zk.update).
[[nodiscard]] std::span<const Published> published_by(const State& state, ClientId client);

/// None if nothing of that name is published.
[[nodiscard]] TextId published_value(const State& state, ClientId client, TextId name);

/// As text, by client and then name. What all share is under "".
[[nodiscard]] ByName<ByName<std::string>> published_values(const Program& program, const State& state);

/// One that only sleeps is among them once the run has finished.
[[nodiscard]] std::vector<WaitingThread> waiting_threads(const Program& program, const State& state);

/// To follow the word of a deadlock: "; alice's EventThread waits at cache.lua:12", or nothing.
[[nodiscard]] std::string describe_waits(const Program& program, const State& state);

/// Appends all that scripts add to the meaning of a state, for one client or, with none, for no client.
/// It appends nothing if the scenario has no script, and names no client or handle.
void append_script_key(const State& state, ClientId client, std::vector<std::uint32_t>& key);

}  // namespace zksim
