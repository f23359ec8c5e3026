#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "sim/check/explore/execution.h"
#include "sim/check/explore/survey.h"
#include "sim/check/properties.h"
#include "sim/play/outcomes.h"
#include "sim/play/player.h"

namespace zksim::search {

/// For a run that has neither finished nor met a limit.
[[nodiscard]] Counterexample::Kind counterexample_kind(const Ending& ending);

/// Judges whichever execution it attends to by the scenario's expectations and properties.
class Referee : public Observer {
 public:
  /// How a race has ended.
  struct Ended {
    std::size_t step = 0;
    RaceOutcome outcome;
  };

  Referee(const Program& program, const Survey& survey);

  [[nodiscard]] EventKinds interests() const override;
  void on(const Event& event, const World& world) override;

  /// The events that follow are this execution's.
  void attend(Execution& execution) {
    execution_ = &execution;
    step_ = execution.step();
  }
  /// Before the execution plays on by the clock, perhaps in the middle of a step.
  void resume_by_clock(const State& state);
  /// After each action, with the state that it has led to.
  void look(Execution& execution, const State& state);
  /// The execution has played the whole scenario.
  void finish(Execution& execution);
  /// The execution goes no further.
  static void end(Execution& execution, const Ending& ending);
  /// Says that nothing can happen, or nothing that would settle the step.
  void end_unsettled(Execution& execution, Counterexample::Kind kind) const;

  /// The latest race to have settled since this was last asked.
  [[nodiscard]] std::optional<Ended> take_ended() { return std::exchange(ended_, std::nullopt); }
  /// What only all runs together can show: an unknown name, an `all` without values, or a `sometimes` that is
  /// never true.
  [[nodiscard]] std::optional<Counterexample> judge_all_runs() const;
  /// The threads that a finished run has left inside the script.
  [[nodiscard]] const std::set<WaitingThread>& waiting() const { return waiting_; }

 private:
  using Handler = std::function<void(const Step& step, Outcome outcome)>;

  [[nodiscard]] bool is_worth_keeping(const Event& event) const;
  void hear_by_clock(const Event& event, const World& world);
  void notice_wanted_order(const Outcome& expected, const Outcome& actual) const;
  void settle_explored(const World& world);
  void hear_again(OutcomeRecorder::Steps steps, const World& world, const Handler& handler) const;
  void check(const Step& step, const Outcome& actual);
  static void fail(Execution& execution, Counterexample::Kind kind, Place place, std::string message);

  const Program& program_;
  const Survey& survey_;
  Properties properties_;
  std::optional<OutcomeRecorder> timed_;  // hears the steps that are played by the clock
  Execution* execution_ = nullptr;
  std::size_t step_ = 0;  // the top-level one under way
  std::optional<Ended> ended_;
  std::vector<std::size_t> wanted_;  // the `sometimes` that have not been true yet
  bool changed_ = false;             // something that properties read, since the last look
  bool hears_again_ = false;         // what `timed_` hears now has been judged before
  std::set<WaitingThread> waiting_;
};

}  // namespace zksim::search
