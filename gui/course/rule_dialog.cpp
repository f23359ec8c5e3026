#include <imgui.h>

#include <cmath>

#include "gui/course/classroom.h"
#include "gui/course/parts.h"
#include "gui/dialogs/dialogs.h"

// The dialog at the end of a lesson: the rule that it taught, and wrong Java code beside the right.
namespace zksim::gui {
namespace {

constexpr float kHeading = 30;
constexpr float kCodePadding = 10;
constexpr float kLinkRow = 28;
constexpr float kColumnGap = 16;

std::string java_text(const Listing& java) {
  std::string text;
  for (const Narration& line : java) text += narration_line(line, ui().language) + '\n';
  return text;
}

float code_height(const Listing& java) {
  return static_cast<float>(java.size()) * line_height(Face::Mono) + 2 * kCodePadding;
}

void draw_code(const Listing& java, Box box, Ink ink) {
  box = box.inset(1, 0);
  fill(box, Ink::Ground, 6);
  outline(box, {ink, 0.5F}, 6);
  box = box.inset(kCodePadding, kCodePadding);
  for (const Narration& each : java) {
    const std::string text = narration_line(each, ui().language);
    const std::size_t comment = std::min(text.find("// "), text.size());
    Box row = box.take_top(line_height(Face::Mono));
    take_label(row, text.substr(0, comment), kMono, 0);
    label(row, text.substr(comment), {Face::Mono, Ink::Muted});
  }
}

/// Closes the lesson with its rule, and the wrong Java beside the right.
class RuleDialog : public Dialog {
 public:
  explicit RuleDialog(Score score) : score_{score} {}

  [[nodiscard]] std::string title(const View& /*view*/) const override { return course_words("rule"); }
  [[nodiscard]] float width(const View& view) const override {
    return lesson(view).wrong.java.empty() ? 700 : 960;
  }
  [[nodiscard]] float height(const View& view, float width) const override {
    return std::ceil(paragraph_height(rule(view), width, Face::Caption)) + kParagraphGap +
           java_height(lesson(view)) + kLinkRow + kButtonRow;
  }

  Intent draw(const View& view) override {
    if (view.study == nullptr) return closing();
    prose(rule(view), {Face::Caption});
    next_row(kParagraphGap);
    Intent intent = draw_java(lesson(view), next_row(java_height(lesson(view))));
    label(next_row(kLinkRow), agreement(lesson(view), view.language), kMuted);
    return intent |= draw_buttons(view, next_row(kButtonRow).take_bottom(kControlHeight));
  }

 private:
  static const Lesson& lesson(const View& view) { return lesson_of(view.scenario()); }
  static Text rule(const View& view) { return plain(narration_line(lesson(view).rule, view.language)); }

  static float tallest_code(const Lesson& lesson) {
    return std::max(code_height(lesson.right.java), code_height(lesson.wrong.java));
  }

  static float java_height(const Lesson& lesson) {
    if (lesson.right.java.empty() && lesson.wrong.java.empty()) return 0;
    const bool links = !lesson.right.recipe.empty() || !lesson.wrong.recipe.empty();
    return kHeading + tallest_code(lesson) + (links ? kLinkRow : 0);
  }

  static Intent draw_java(const Lesson& lesson, Box box) {
    const float height = tallest_code(lesson);
    if (lesson.wrong.java.empty()) return draw_approach(lesson.right, box, height, "java", Ink::Muted);
    Intent intent = draw_approach(lesson.wrong, box.take_left((box.width() - kColumnGap) / 2), height,
                                  "wrongWay", Ink::Fault);
    box.take_left(kColumnGap);
    return intent |= draw_approach(lesson.right, box, height, "rightWay", Ink::Session);
  }

  static Intent draw_approach(const Approach& approach, Box box, float height, std::string_view name,
                              Ink ink) {
    if (approach.java.empty()) return {};
    Box heading = box.take_top(kHeading);
    if (clicked(take_label(heading, course_words("copy"), {Face::Small, Ink::Register, Align::Right}))) {
      ImGui::SetClipboardText(java_text(approach.java).c_str());
    }
    label(heading, course_words(name), {Face::Bold, ink});
    draw_code(approach.java, box.take_top(height), ink);
    if (approach.recipe.empty()) return {};
    const Box words =
        label(box, course_words("openRecipe", {{"recipe", approach.recipe}}), {Face::Small, Ink::Register});
    return clicked(words) ? closing({&App::open, approach.recipe}) : Intent{};
  }

  [[nodiscard]] Intent draw_buttons(const View& view, Box row) const {
    const Course& course = view.classroom.course;
    const Unit* unit = course.find(view.name);
    const Unit* next = unit != nullptr ? course.after(*unit) : nullptr;
    const std::string onward =
        next == nullptr ? course_words("allLessons")
                        : course_words("next", {{"lesson", Text{unit_label(*next, view.language)}}});
    const bool go_on = take_button(row, onward, true) || ui().chord == "Enter";
    if (take_button(row, course_words("stay"))) return closing();
    label(row, score_label(view.study->scenario(), score_, view.language), {Face::Body, Ink::Muted});
    if (!go_on) return {};
    if (next == nullptr) return {&App::show_dialog, course_dialog(0)};
    // Drops a challenge's moves, so that opening the next lesson does not ask about saving them.
    const Intent tidy = [](App& app) { app.change_study([](Study&) {}, {}); };
    return closing(Intent{lesson(view).challenge ? tidy : Intent{}} |= {&App::open, next->name()});
  }

  Score score_;
};

}  // namespace

std::shared_ptr<Panel> rule_dialog(Score score) { return std::make_shared<RuleDialog>(score); }

}  // namespace zksim::gui
