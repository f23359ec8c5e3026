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

/// Draws a paragraph with a gap after it, or nothing if the text is empty.
inline void passage(std::string_view text, const Pen& pen = {}) {
  if (text.empty()) return;
  prose(text, pen);
  next_row(kParagraphGap);
}

/// The dialog that ends a lesson, with its rule, its Java and a button for the next lesson.
[[nodiscard]] std::shared_ptr<Panel> rule_dialog(Score score);
[[nodiscard]] std::shared_ptr<Panel> course_dialog(std::size_t chapter);

}  // namespace zksim::gui
