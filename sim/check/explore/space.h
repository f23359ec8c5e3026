#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/check/explore/reduction.h"
#include "sim/check/explore/referee.h"
#include "sim/model/model.h"

namespace zksim::search {

/// A scenario as a graph: where its runs start, what can be chosen in each state, and where a choice leads.
/// Steps without a race are played by the clock, as part of the move that ends the race before them.
class Space {
 public:
  Space(const std::shared_ptr<const Scenario>& scenario, const ExploreOptions& options);

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const Survey& survey() const { return survey_; }
  [[nodiscard]] Referee& referee() { return referee_; }
  /// Null if it is switched off.
  [[nodiscard]] const Reduction* reduction() const { return reduces_ ? &reduction_ : nullptr; }

  /// The start of the first race, before anything has been chosen.
  [[nodiscard]] const Branch& entry() const { return entry_; }
  /// A run from there. One that is `written` keeps a transcript.
  [[nodiscard]] Branch start(bool written = false);
  /// As MoveRules::list.
  std::size_t list_moves(const Branch& branch, std::vector<Move>& moves) const {
    return rules_.list(branch, moves);
  }
  /// Makes the move, and then all that is safe.
  void take(Branch& branch, const Move& move);
  /// Makes the move alone.
  void take_only(Branch& branch, const Move& move);
  /// Before any safe action, and with a transcript.
  [[nodiscard]] Branch written_entry() const;

  /// The scenario that plays like a written run.
  [[nodiscard]] Witness witness(const Transcript& transcript) const;

 private:
  void touch_all(bool touched);
  void prepare(Branch& branch);
  void follow_up(Branch& branch);
  void act(Branch& branch, Action action);
  void inflict(Branch& branch, const Fault& fault);
  void make(Branch& branch, const Move& move);
  void take_safe_actions(Branch& branch);
  void write_down(Branch& branch, Action action) const;
  void play_to_next_race(Branch& branch);

  const ExploreOptions& options_;
  Program program_;
  Survey survey_;
  MoveRules rules_{program_, survey_, options_};
  Reduction reduction_{program_, survey_, rules_};
  bool reduces_;
  Referee referee_{program_, survey_};
  Sink sink_{&referee_};
  IdVector<ClientId, std::uint8_t> touched_;  // by the move in hand, so that it may have a safe action
  Branch entry_{.state = State{program_}};
};

}  // namespace zksim::search
