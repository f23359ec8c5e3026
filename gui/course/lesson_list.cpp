#include <fmt/format.h>

#include "gui/course/classroom.h"
#include "gui/course/parts.h"
#include "gui/dialogs/dialogs.h"
#include "gui/draw/menu.h"

namespace zksim::gui {
namespace {

constexpr float kRow = 30;

std::string done_label(const Classroom& classroom, const Chapter& chapter) {
  return fmt::format("{}/{}", classroom.gradebook.done_in(chapter), chapter.units.size());
}

bool is_done(const Classroom& classroom, const Chapter& chapter) {
  return classroom.gradebook.done_in(chapter) == chapter.units.size();
}

/// The chapters, and beside them the lessons of one, with what is done.
class CourseDialog : public Dialog {
 public:
  explicit CourseDialog(std::size_t chapter) : chapter_{chapter} {}

  [[nodiscard]] std::string title(const View& /*view*/) const override { return course_words("lessons"); }
  [[nodiscard]] float width(const View& /*view*/) const override { return 860; }
  [[nodiscard]] float height(const View& /*view*/, float /*width*/) const override { return 13 * kRow; }

  Intent draw(const View& view) override {
    const std::vector<Chapter>& chapters = view.classroom.course.chapters();
    Box box = free_space();
    Intent intent;
    list("chapters", box.take_left(250), chapters.size(), kRow, std::nullopt,
         [&](std::size_t place, Box row) { intent |= draw_chapter(view, place, row); });
    box.take_left(20);
    const std::vector<Unit>& units = chapters[std::min(chapter_, chapters.size() - 1)].units;
    list(std::to_string(chapter_).c_str(), box, units.size(), kRow, std::nullopt,
         [&](std::size_t place, Box row) { intent |= draw_unit(view, units[place], row); });
    return intent;
  }

 private:
  [[nodiscard]] Intent draw_chapter(const View& view, std::size_t place, Box row) const {
    const Chapter& chapter = view.classroom.course.chapters()[place];
    const bool picked = selectable(row.inset(0, 1), place == chapter_);
    row = row.inset(10, 0);
    take_label(row, done_label(view.classroom, chapter),
               {Face::Small, is_done(view.classroom, chapter) ? Ink::Session : Ink::Muted, Align::Right});
    label(row, chapter_label(chapter, view.language), {Face::Bold});
    return picked ? Intent{&App::show_dialog, course_dialog(place)} : Intent{};
  }

  static Intent draw_unit(const View& view, const Unit& unit, Box row) {
    const bool picked = selectable(row.inset(0, 1), unit.name() == view.name);
    const Box mark = row.take_left(30);
    row.take_right(10);
    if (const std::optional<Score> score = view.classroom.gradebook.score(unit.name())) {
      tick(mark.centre(), 11, Ink::Session);
      note_shown(course_words("done"), mark, false);
      take_label(row, score_label(*unit.scenario, *score, view.language),
                 {Face::Small, Ink::Muted, Align::Right});
    }
    label(row, unit_label(unit, view.language));
    return picked ? closing({&App::open, unit.name()}) : Intent{};
  }

  std::size_t chapter_;
};

class LessonsMenu : public Panel {
 public:
  [[nodiscard]] std::string title(const View& /*view*/) const override { return course_words("lessons"); }

  Intent draw(const View& view) override {
    const Classroom& classroom = view.classroom;
    Intent intent;
    const Unit& next = classroom.gradebook.next_in(classroom.course);
    if (menu_item(course_words("next", {{"lesson", Text{unit_label(next, view.language)}}}))) {
      intent |= {&App::open, next.name()};
    }
    menu_rule();
    intent |= draw_chapters(view);
    menu_rule();
    if (menu_item(course_words("openFolder"))) intent |= ask_for_course(view, course_words("pickFolder"));
    if (!classroom.is_bundled && menu_item(course_words("bundled")))
      intent |= {&App::open_course, std::string{}};
    if (menu_item(course_words("takeTour"))) intent |= {&App::set_touring, true};
    return intent;
  }

 private:
  static Intent draw_chapters(const View& view) {
    Intent intent;
    const std::vector<Chapter>& chapters = view.classroom.course.chapters();
    for (std::size_t place = 0; place < chapters.size(); ++place) {
      const Chapter& chapter = chapters[place];
      if (menu_item(chapter_label(chapter, view.language), {.note = done_label(view.classroom, chapter),
                                                            .checked = is_done(view.classroom, chapter)})) {
        intent |= {&App::show_dialog, course_dialog(place)};
      }
    }
    return intent;
  }
};

const Registered<LessonsMenu> registered_lesson_list{Slot::LeftMenu, "lessons", 15};

}  // namespace

std::shared_ptr<Panel> course_dialog(std::size_t chapter) { return std::make_shared<CourseDialog>(chapter); }

}  // namespace zksim::gui
