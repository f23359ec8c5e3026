#pragma once

#include <memory>

#include "gui/app/app.h"
#include "gui/draw/widgets.h"
#include "sim/course/study.h"
#include "sim/course/wording.h"

// What the course's panels share.
namespace zksim::gui {

inline constexpr float kParagraphGap = 8;

/// The message "course.KEY" in the window's language.
[[nodiscard]] inline std::string course_words(std::string_view key,
                                              std::initializer_list<Argument> arguments = {}) {
  return phrase(ui().language, "course." + std::string{key}, arguments);
}

/// Its narration, or else what it does.
[[nodiscard]] inline std::string step_words(const Step& step, Language language) {
  return step.say.empty() ? step_label(step, language) : spoken(step.say, language);
}

/// A paragraph with room after it; nothing for no text.
inline void passage(std::string_view text, const Pen& pen = {}) {
  if (text.empty()) return;
  prose(text, pen);
  next_row(kParagraphGap);
}

/// The open question, and a button for each option.
[[nodiscard]] Intent draw_question(const View& view);
/// How the step's question was answered, and why a wrong answer is wrong.
[[nodiscard]] Intent draw_verdict(const View& view, std::size_t step);

/// Goals, hint and par. It works them out once for each run.
class ChallengeView {
 public:
  [[nodiscard]] Intent update(const View& view);
  [[nodiscard]] Intent draw_goals(const View& view);
  [[nodiscard]] Intent draw_buttons(const View& view, Box row) const;

 private:
  [[nodiscard]] Intent draw_help(const Challenge& challenge);

  std::uint64_t revision_ = 0;
  std::string name_;
  Standing standing_;
  std::vector<Step> moves_;
  int helps_ = 0;  // 1: the hint is shown; 2: the solution too
};

/// The lesson's rule and Java, and the way on.
[[nodiscard]] std::shared_ptr<Panel> rule_dialog(Score score);
[[nodiscard]] std::shared_ptr<Panel> course_dialog(std::size_t chapter);

}  // namespace zksim::gui
