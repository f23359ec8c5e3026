#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/check/explore.h"
#include "sim/model/action.h"
#include "sim/program/state.h"

namespace zksim::search {

/// What a search can choose: an action, or a fault of its own making.
struct Move {
  enum class Kind : std::uint8_t { Action, Aim, Resume, Cut, Expire, ExpireWithOwnEvents, Pause, Stop };
  Kind kind = Kind::Action;
  Action action;  // for the others, just the client, or in `subject` the server

  [[nodiscard]] bool is_fault() const { return kind >= Kind::Cut; }
  [[nodiscard]] bool settles() const { return kind == Kind::Action && action.kind == Action::Kind::Settle; }
};

/// What is kept of a run that is to be shown.
struct Transcript {
  std::vector<Move> moves;                            // the safe ones too
  std::vector<std::vector<ScheduleEntry>> schedules;  // what it adds to each top-level step's
};

/// One run so far: the state, and what the search must remember beside it. Copy it to branch.
struct Branch {
  State state;
  std::uint32_t faults = 0;       // spent
  std::vector<ClientId> targets;  // whom they may strike; none stands for the servers
  std::vector<ClientId> paused;   // by the search, which owes them a resume
  std::vector<HandleId> shaken;   // have been in trouble, and not in touch with a server since
  std::vector<Event> heard;       // what the outcome of the step under way will be made of

  std::uint32_t length = 0;                       // actions and faults in its explored steps
  std::uint64_t played = 0;                       // as a Player would count them, in all steps
  std::shared_ptr<const Counterexample> failure;  // the first; it has no run yet
  bool over = false;                              // it has finished, or cannot go on
  std::string limit;                              // why it cannot, if that is no failure
  std::optional<Transcript> transcript;

  [[nodiscard]] bool is_shaken(ClientId client) const {
    return std::find(shaken.begin(), shaken.end(), state.world.clients[client].handle) != shaken.end();
  }
  [[nodiscard]] bool aims_at(ClientId target) const {
    return std::find(targets.begin(), targets.end(), target) != targets.end();
  }
  [[nodiscard]] bool owes_resume(ClientId client) const {
    return std::find(paused.begin(), paused.end(), client) != paused.end();
  }
  [[nodiscard]] std::size_t step() const { return static_cast<std::size_t>(state.top_level_step()); }
};

}  // namespace zksim::search
