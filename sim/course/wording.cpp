#include "sim/course/wording.h"

#include <algorithm>
#include <filesystem>

#include "sim/platform/text.h"

namespace zksim {

std::string narration_line(const Narration& say, Language language) {
  std::string text{narration(say, language)};
  std::ranges::replace(text, '\n', ' ');
  return printable(text);
}

std::string title_of(const Scenario& scenario, Language language) {
  const std::string title = narration_line(scenario.title, language);
  return title.empty() ? printable(std::filesystem::path{scenario.source}.stem().string()) : title;
}

std::string unit_label(const Unit& unit, Language language) {
  return unit.number + "  " + title_of(*unit.scenario, language);
}

std::string chapter_label(const Chapter& chapter, Language language) {
  const std::string& first = chapter.units.front().number;
  return first.substr(0, first.find('.')) + "  " +
         (chapter.title.empty() ? phrase(language, "course.lessons")
                                : narration_line(chapter.title, language));
}

std::string score_label(const Scenario& scenario, Score score, Language language) {
  if (const auto& challenge = lesson_of(scenario).challenge) {
    return phrase(language, "course.moves", {{"n", score.moves}, {"par", challenge->par}});
  }
  const auto asked =
      std::ranges::count_if(scenario.steps, [](const Step& step) { return step.ask != nullptr; });
  return asked == 0 ? "" : phrase(language, "course.score", {{"n", score.right}, {"of", asked}});
}

std::string agreement(const Lesson& lesson, Language language) {
  std::string releases;
  for (const Release release : lesson.agreed) {
    releases = releases.empty() ? std::string{word(release)}
                                : phrase(language, "course.and", {{"a", releases}, {"b", word(release)}});
  }
  return releases.empty() ? "" : phrase(language, "course.agreed", {{"releases", releases}});
}

}  // namespace zksim
