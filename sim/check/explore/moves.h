#pragma once

#include <vector>

#include "sim/check/explore/branch.h"
#include "sim/check/explore/survey.h"

namespace zksim::search {

/// What can happen next when time is left out: every action, a timer only where a fault explains it, and the
/// faults that the budget still allows.
class MoveRules {
 public:
  MoveRules(const Program& program, const Survey& survey, const ExploreOptions& options)
      : program_{program}, survey_{survey}, options_{options} {}

  /// Replaces `moves`: the actions, then the resumes, then the faults. Says how many are no faults.
  std::size_t list(const Branch& branch, std::vector<Move>& moves) const;

  /// After each action, keeps Branch::shaken up to date.
  void note_trouble(Branch& branch) const;
  /// Whether the client's timers may fire.
  [[nodiscard]] static bool can_time_out(const Branch& branch, ClientId client);
  /// The kinds that may still strike.
  [[nodiscard]] Flags<FaultKind> threats(const Branch& branch) const {
    return branch.faults < options_.faults ? options_.fault_kinds : Flags<FaultKind>{};
  }

 private:
  [[nodiscard]] static bool is_in_trouble(const Branch& branch, ClientId client);
  [[nodiscard]] static bool allows(const Branch& branch, Action action);
  void list_faults(const Branch& branch, ClientId client, std::vector<Move>& moves) const;

  const Program& program_;
  const Survey& survey_;
  const ExploreOptions& options_;
  mutable std::vector<Action> actions_;
};

}  // namespace zksim::search
