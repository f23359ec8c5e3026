#pragma once

#include <string>

#include "sim/course/challenge.h"
#include "sim/course/gradebook.h"
#include "sim/explain/captions/caption.h"

// What the window and the terminal both say about a course. All of it is printable.
namespace zksim {

[[nodiscard]] std::string narration_line(const Narration& say, Language language);

/// The scenario's title, or else its file's name.
[[nodiscard]] std::string title_of(const Scenario& scenario, Language language);
/// "3.2 Values slip by…"
[[nodiscard]] std::string unit_label(const Unit& unit, Language language);
[[nodiscard]] std::string chapter_label(const Chapter& chapter, Language language);
/// "1 of 2 right" or "3 moves, par 2"; empty if there was nothing to score.
[[nodiscard]] std::string score_label(const Scenario& scenario, Score score, Language language);
/// A sentence naming the releases of real ZooKeeper that gave the same outcome; empty if none has.
[[nodiscard]] std::string agreement(const Lesson& lesson, Language language);

/// How much of the lesson's run to tell.
[[nodiscard]] inline Detail detail_for(const Lesson& lesson) {
  return from_word<Detail>(lesson.detail).value_or(Detail::Normal);
}

}  // namespace zksim
