#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "sim/course/gradebook.h"
#include "sim/course/quiz.h"

namespace zksim {

/// A learner's way through one lesson. What comes after the open question is left out of the scenario on
/// show, so that nothing drawn from its run can give the answer away.
class Study {
 public:
  /// Throws BadInput if a question has no answer.
  explicit Study(Scenario scenario);

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const Lesson& lesson() const { return lesson_of(scenario_); }
  [[nodiscard]] Scenario on_show() const;

  /// How many steps are on show. The next one, if there is one, asks the open question.
  [[nodiscard]] std::size_t revealed() const { return revealed_; }
  [[nodiscard]] bool is_revealed() const { return revealed_ == scenario_.steps.size(); }
  /// The step's question, or null if it asks none.
  [[nodiscard]] const Quiz* quiz(std::size_t step) const;
  [[nodiscard]] std::optional<std::size_t> guess(std::size_t step) const;
  [[nodiscard]] Score score() const;

  void answer(std::size_t option);
  /// Passes over the questions of the first so many steps.
  void reveal(std::size_t steps);

  /// Shows another order of a race in place of the lesson; null goes back.
  void make_detour(Witness run) { detour_ = std::move(run); }
  [[nodiscard]] bool is_on_detour() const { return detour_ != nullptr; }

 private:
  Scenario scenario_;
  std::map<std::size_t, Quiz> quizzes_;
  std::map<std::size_t, std::size_t> guesses_;
  std::size_t revealed_ = next_question(scenario_, 0);
  Witness detour_;
};

}  // namespace zksim
