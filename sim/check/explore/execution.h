#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/check/explore.h"
#include "sim/model/action.h"
#include "sim/play/player.h"

namespace zksim::search {

/// What a search can choose: an action, playing on by the clock, or a fault of its own making.
struct Move {
  enum class Kind : std::uint8_t {
    Action,
    PlayOn,
    ChooseTarget,
    Resume,
    Cut,
    Expire,
    ExpireWithOwnEvents,
    Pause,
    Stop
  };
  Kind kind = Kind::Action;
  Action action;  // for the others, just the client, or in `subject` the server

  [[nodiscard]] bool is_fault() const {
    return !is_one_of(kind, Kind::Action, Kind::PlayOn, Kind::ChooseTarget, Kind::Resume);
  }
  [[nodiscard]] bool settles() const { return kind == Kind::Action && action.kind == Action::Kind::Settle; }
};

/// A move can meet choices on its way, such as open orders. These are the options taken, one for each; 0, and
/// any that is left out, is what a run by the clock does.
using Picks = std::vector<std::uint32_t>;

/// What is kept of a run that is to be shown.
struct Recording {
  struct Made {
    Move move;
    Picks picks;
  };
  /// The actions from just after a top-level step's start to just after the next one's.
  struct Actions {
    std::vector<ScheduleEntry> entries;
    std::optional<std::size_t> settle;  // the place of the one that ends the step
  };

  std::vector<Made> moves;  // the safe ones too
  std::vector<Actions> steps;
  std::size_t first_step = 0;          // all runs are the same before it, so those steps have no actions here
  std::vector<ScheduledOrder> orders;  // every open order met, however it was decided
};

/// One run so far: the state, and what the search must remember beside it. Copy it to execution.
struct Execution {
  State state;
  std::uint32_t faults = 0;            // spent
  std::vector<ClientId> targets;       // whom they may strike; none stands for the servers
  std::vector<ClientId> paused;        // by the search, which owes them a resume
  std::vector<HandleId> out_of_touch;  // have been in trouble, and not in touch with a server since
  std::vector<Event> heard;            // what the outcome of the step under way will be made of

  std::shared_ptr<const Player> player;  // of the same state, while steps are played by the clock
  std::vector<Action> timers;            // that were running when the last race ended, and may so fire early
  bool has_branched = false;             // since a step last settled by the clock
  bool left_usual_order = false;         // anywhere, so that a schedule which was written for it need not fit

  std::uint32_t length = 0;                       // actions and faults in its explored steps
  std::uint64_t played = 0;                       // as a Player would count them, in all steps
  std::shared_ptr<const Counterexample> failure;  // the first; it has no run yet
  bool over = false;                              // it has finished, or cannot go on
  bool off_schedule = false;  // it is no run of the scenario, whose schedule it cannot follow
  std::string limit;          // why it cannot, if that is no failure
  std::optional<Recording> recording;

  [[nodiscard]] bool is_out_of_touch(ClientId client) const {
    return std::find(out_of_touch.begin(), out_of_touch.end(), state.world.clients[client].handle) !=
           out_of_touch.end();
  }
  [[nodiscard]] bool has_target(ClientId target) const {
    return std::find(targets.begin(), targets.end(), target) != targets.end();
  }
  [[nodiscard]] bool owes_resume(ClientId client) const {
    return std::find(paused.begin(), paused.end(), client) != paused.end();
  }
  [[nodiscard]] std::size_t step() const { return state.step_of_orders(); }
};

}  // namespace zksim::search
