#pragma once

#include <vector>

#include "sim/check/explore/execution.h"
#include "sim/check/explore/survey.h"

namespace zksim::search {

/// What can happen next when time is left out: every action, a timer only where a fault explains it, and the
/// faults that the budget still allows.
///
/// Little is safe for a client that a fault may strike. So where the reduction is on, a run first chooses
/// whom its faults may strike, and all others are reduced from the start.
class MoveRules {
 public:
  MoveRules(const Program& program, const Survey& survey, const ExploreOptions& options);

  /// Replaces `moves`: the actions, then the resumes, then the faults. Says how many are no faults.
  std::size_t list(const Execution& execution, std::vector<Move>& moves) const;

  /// After each action, keeps Execution::out_of_touch up to date.
  void note_trouble(Execution& execution) const;
  /// Whether any of the client's timers may fire, without a further fault.
  [[nodiscard]] static bool can_time_out(const Execution& execution, ClientId client);
  /// The kinds that may still strike the client, or with none the servers.
  [[nodiscard]] Flags<FaultKind> threats(const Execution& execution, ClientId target) const;

  /// When a race has ended: the timers that are running. Nobody knows for how long they have been.
  [[nodiscard]] std::vector<Action> running_timers(const Execution& execution) const;
  /// In a later step: drops those that have been stopped or set anew, and gives those that can fire now.
  [[nodiscard]] std::vector<Action> early_timers(std::vector<Action>& timers, const State& state) const;

 private:
  [[nodiscard]] static bool is_in_trouble(const Execution& execution, ClientId client);
  [[nodiscard]] static bool allows(const Execution& execution, Action action);
  void list_faults(const Execution& execution, ClientId client, std::vector<Move>& moves) const;

  const Program& program_;
  const Survey& survey_;
  const ExploreOptions& options_;
  std::vector<ClientId> targets_;    // that a run can choose from
  std::size_t targets_per_run_ = 0;  // how many it does; 0 if all may be has_fault
  mutable std::vector<Action> actions_;
};

}  // namespace zksim::search
