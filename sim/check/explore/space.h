#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "sim/check/explore/picker.h"
#include "sim/check/explore/reduction.h"
#include "sim/check/explore/referee.h"
#include "sim/model/model.h"

namespace zksim::search {

/// A scenario as a graph: where its runs start, what can be chosen in each state, and where a choice leads.
///
/// The clock stands still during a race, so that states which differ only in how they came about have the
/// same times too. Steps without a race are played by the clock, as part of the move that ends the race
/// before them. Where those meet a choice they are cut into further moves, so that runs which come together
/// again merge.
class Space : private Arranger {
 public:
  /// With `only_step`, the search begins at that step of the run by the clock.
  Space(const std::shared_ptr<const Scenario>& scenario, const ExploreOptions& options,
        const Knowledge& known, std::optional<std::size_t> only_step = {});

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const Survey& survey() const { return survey_; }
  [[nodiscard]] Referee& referee() { return referee_; }
  [[nodiscard]] Picker& picker() { return picker_; }
  /// Null if it is switched off.
  [[nodiscard]] const Reduction* reduction() const { return reduces_ ? &reduction_ : nullptr; }

  /// The state before anything has been chosen: the start of the first race, or of the scenario.
  [[nodiscard]] const Branch& entry() const { return entry_; }
  /// The same with a transcript.
  [[nodiscard]] const Branch& written_entry();
  /// A run from there, with all that is safe. One that is `written` keeps a transcript.
  [[nodiscard]] Branch start(const Picks& picks, bool written = false);
  /// As MoveRules::list.
  std::size_t list_moves(const Branch& branch, std::vector<Move>& moves) const {
    return rules_.list(branch, moves);
  }
  /// Makes the move, and then all that is safe.
  void take(Branch& branch, const Move& move, const Picks& picks);
  /// Makes the move alone.
  void take_only(Branch& branch, const Move& move, const Picks& picks);

  /// A number for the picks of the last move, and the picks that have a number.
  [[nodiscard]] std::uint32_t number_picks();
  [[nodiscard]] const Picks& picks(std::uint32_t number) const { return *numbered_picks_[number]; }

  /// What the search has met so far.
  struct Met {
    bool open_orders = false;
    bool early_timers = false;
    std::string too_many_orders;  // as a limit, for the first set that could not be tried in every order
  };
  [[nodiscard]] const Met& met() const { return met_; }

 private:
  Permutation arrange(OpenOrder order) override;

  [[nodiscard]] Branch beginning() const;
  void touch_all(bool touched);
  void prepare(Branch& branch);
  void follow_up(Branch& branch);
  void act(Branch& branch, Action action);
  void inflict(Branch& branch, const Fault& fault);
  void make(Branch& branch, const Move& move);
  void make_and_record(Branch& branch, const Move& move);
  void take_safe_actions(Branch& branch);

  [[nodiscard]] bool is_in_race(const Player& player) const;
  void leave_race(Branch& branch);
  void play_by_clock(Branch& branch);
  bool advance(Branch& branch, Player& player);
  void offer_timers(Branch& branch, Player& player);
  void enter_race(Branch& branch);

  const ExploreOptions& options_;
  Program program_;
  Survey survey_;
  MoveRules rules_{program_, survey_, options_};
  Reduction reduction_{program_, survey_, rules_};
  bool reduces_;
  Referee referee_{program_, survey_};
  Sink sink_{&referee_};
  Picker picker_;
  Branch* branch_ = nullptr;        // of the move in hand
  const Player* player_ = nullptr;  // if that move is playing by the clock
  bool keeps_usual_orders_ = false;
  IdVector<ClientId, std::uint8_t> touched_;  // by the move in hand, so that it may have a safe action
  Met met_;
  std::map<Picks, std::uint32_t> pick_numbers_{{{}, 0}};
  std::vector<const Picks*> numbered_picks_{&pick_numbers_.begin()->first};
  Branch entry_{beginning()};
  std::optional<Branch> written_entry_;
};

}  // namespace zksim::search
