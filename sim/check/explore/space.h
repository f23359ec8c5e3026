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
  [[nodiscard]] const Execution& entry() const { return entry_; }
  /// The same with a recording.
  [[nodiscard]] const Execution& written_entry();
  /// A run from there, with all that is safe. One that is `written` keeps a recording.
  [[nodiscard]] Execution start(const Picks& picks, bool written = false);
  /// As MoveRules::list.
  std::size_t list_moves(const Execution& execution, std::vector<Move>& moves) const {
    return rules_.list(execution, moves);
  }
  /// Makes the move, and then all that is safe.
  void take(Execution& execution, const Move& move, const Picks& picks);
  /// Makes the move alone.
  void take_only(Execution& execution, const Move& move, const Picks& picks);

  /// A number for the picks of the last move, and the picks that have a number.
  [[nodiscard]] std::uint32_t number_picks();
  [[nodiscard]] const Picks& picks(std::uint32_t number) const { return *numbered_picks_[number]; }

  /// What the search has met so far.
  struct Encountered {
    bool open_orders = false;
    bool early_timers = false;
    std::string too_many_orders;  // as a limit, for the first set that could not be tried in every order
  };
  [[nodiscard]] const Encountered& encountered() const { return encountered_; }

 private:
  Permutation arrange(OpenOrder order) override;

  [[nodiscard]] Execution beginning() const;
  void touch_all(bool touched);
  void prepare(Execution& execution);
  void follow_up(Execution& execution);
  void act(Execution& execution, Action action);
  void inflict(Execution& execution, const Fault& fault);
  void interrupt(Execution& execution, const Fault& fault, const Fault& repair);
  void make(Execution& execution, const Move& move);
  void make_and_record(Execution& execution, const Move& move);
  void take_safe_actions(Execution& execution);

  [[nodiscard]] bool is_in_race(const Player& player) const;
  void leave_race(Execution& execution);
  void play_by_clock(Execution& execution);
  bool advance(Execution& execution, Player& player);
  void offer_timers(Execution& execution, Player& player);
  void enter_race(Execution& execution);

  const ExploreOptions& options_;
  Program program_;
  Survey survey_;
  MoveRules rules_{program_, survey_, options_};
  Reduction reduction_{program_, survey_, rules_};
  bool reduces_;
  Referee referee_{program_, survey_};
  Sink sink_{&referee_};
  Picker picker_;
  Execution* execution_ = nullptr;  // of the move in hand
  const Player* player_ = nullptr;  // if that move is playing by the clock
  bool keeps_usual_orders_ = false;
  IdVector<ClientId, std::uint8_t> touched_;  // by the move in hand, so that it may have a safe action
  Encountered encountered_;
  std::map<Picks, std::uint32_t> pick_numbers_{{{}, 0}};
  std::vector<const Picks*> numbered_picks_{&pick_numbers_.begin()->first};
  Execution entry_{beginning()};
  std::optional<Execution> written_entry_;
};

}  // namespace zksim::search
