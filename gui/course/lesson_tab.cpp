#include <utility>

#include "gui/course/classroom.h"
#include "gui/course/parts.h"

namespace zksim::gui {
namespace {

/// Where the playhead stands in a lesson, which decides what the tab says and what its button does.
enum class Beat : std::uint8_t {
  Opening,
  Playing,  // inside a step
  Settled,  // at the end of one
  Asking,
  Challenge,
  Astray,  // the user has changed the run, or is looking at another order
};

/// The key is also meant for a dialog or the tour, if one is open.
Intent on_key(const Intent& intent) {
  return [=](App& app) {
    if (!app.dialog() && !app.view().classroom.touring) intent.carry_out(app);
  };
}

bool is_at_end(const View& view) { return view.run.is_over() && view.now == view.stops().last(); }

std::size_t step_on_show(const View& view) {
  return static_cast<std::size_t>(std::max(view.record().step, 0));
}

Intent going_back(const View& view) {
  const std::size_t step = std::min(step_on_show(view), view.study->revealed());
  return [step](App& app) {
    app.steer([](Study& study) { study.make_detour(nullptr); },
              [step](App& back) { back.seek(step_last(back.view().records, static_cast<int>(step))); });
  };
}

/// In large type, if that leaves `spare` for what follows.
void narrate(const std::string& text, float spare) {
  const Box room = free_space();
  const bool fits =
      paragraph_height(plain(text), room.width(), Face::Caption) + kParagraphGap + spare < room.height();
  passage(text, {fits ? Face::Caption : Face::Body});
}

/// The narrator: one sentence and one button at a time.
class LessonTab : public Panel {
 public:
  [[nodiscard]] std::string title(const View& /*view*/) const override { return course_words("tab"); }
  [[nodiscard]] bool is_shown(const View& view) const override { return view.study != nullptr; }

  Intent update(const View& view) override {
    if (view.study == nullptr) return {};
    if (!is_at_end(view) || std::exchange(revision_, view.revision) != view.revision) words_read_ = false;
    const Beat now = beat(view);
    const bool arrived = std::exchange(beat_, now) != now;
    if (now == Beat::Challenge) return challenge_.update(view);
    if (arrived && now == Beat::Asking) return {&App::show_tab, std::string{"lesson"}};
    const bool finished = now == Beat::Settled && is_at_end(view) && view.study->is_revealed();
    const bool first_time = std::exchange(finished_, finished) != finished;
    return finished && first_time ? Intent{&App::finish_unit, view.study->score()} : Intent{};
  }

  Intent draw(const View& view) override {
    Box box = free_space();
    Intent intent;
    if (beat_ != Beat::Asking) {
      intent = draw_buttons(view, box.take_bottom(kControlHeight));
      box.take_bottom(6);
    }
    // A pane for each beat, so that each starts at its top.
    const std::string id = std::to_string(static_cast<int>(beat_)) + "." + std::to_string(view.record().step);
    const Pane pane{id.c_str(), box};
    return intent |= draw_words(view);
  }

 private:
  [[nodiscard]] Beat beat(const View& view) const {
    const Study& study = *view.study;
    const int step = view.record().step;
    const bool settled = view.now == step_last(view.records, step);
    const bool is_last = step + 1 >= static_cast<int>(study.revealed());
    const bool changed = view.sandbox.can_undo();
    if (study.lesson().challenge && study.is_revealed() && (changed || (is_last && settled)))
      return Beat::Challenge;
    if (changed || study.is_on_detour()) return Beat::Astray;
    const bool has_words = step < 0 || study.quiz(step_on_show(view)) != nullptr;
    if (is_at_end(view) && !study.is_revealed() && (words_read_ || !has_words)) return Beat::Asking;
    if (step < 0) return Beat::Opening;
    return settled ? Beat::Settled : Beat::Playing;
  }

  Intent draw_words(const View& view) {
    switch (beat_) {  // clang-format off
      case Beat::Opening: return draw_opening(view);
      case Beat::Asking: return draw_question(view);
      case Beat::Challenge: return challenge_.draw_goals(view);
      case Beat::Astray: passage(course_words(view.study->is_on_detour() ? "detour" : "astray")); return {};
      default: return draw_step(view);
    }  // clang-format on
  }

  static Intent draw_opening(const View& view) {
    const Scenario& scenario = view.study->scenario();
    const Unit* unit = view.classroom.course.find(view.name);
    passage(unit != nullptr ? unit_label(*unit, view.language) : title_of(scenario, view.language),
            {Face::Title});
    narrate(spoken(scenario.say, view.language), line_height(Face::Body) + kParagraphGap);
    if (view.study->is_revealed() || !link(course_words("skipQuestions"))) return {};
    return [](App& app) { app.steer([](Study& study) { study.reveal(SIZE_MAX); }, {&App::play_step, 0}); };
  }

  [[nodiscard]] Intent draw_step(const View& view) const {
    const std::size_t step = step_on_show(view);
    const Quiz* quiz = view.study->quiz(step);
    if (quiz != nullptr && beat_ == Beat::Settled) return draw_verdict(view, step);
    const Step& shown = view.study->scenario().steps[step];
    narrate(step_words(shown, view.language),
            view.study->guess(step) ? 2 * line_height(Face::Body) + kParagraphGap : 0);
    if (const auto guess = view.study->guess(step)) {
      passage(course_words("guessed", {{"guess", Text{quiz->label(*guess, view.language)}}}),
              {Face::Bold, Ink::Trigger});
    }
    return {};
  }

  Intent draw_buttons(const View& view, Box row) {
    if (beat_ == Beat::Challenge) return challenge_.draw_buttons(view, row);
    const auto [name, onward] = way_on(view);
    const bool pressed = take_button(row, course_words(name), true);
    if (beat_ != Beat::Astray && beat_ != Beat::Opening) {
      label(row,
            course_words("stepOf",
                         {{"n", view.record().step + 1}, {"of", view.study->scenario().steps.size()}}),
            kMuted);
    }
    // A presenter's remote control goes on where the run ends. No key drops the user's changes.
    const bool keyed =
        ui().chord == "Enter" || (is_at_end(view) && (ui().chord == "Right" || ui().chord == "PageDown"));
    if (pressed) return onward;
    return keyed && !view.sandbox.can_undo() ? on_key(onward) : Intent{};
  }

  /// The button's message and its intent.
  std::pair<std::string_view, Intent> way_on(const View& view) {
    const int step = view.record().step;
    if (beat_ == Beat::Astray) return {view.sandbox.can_undo() ? "dropChanges" : "back", going_back(view)};
    if (beat_ == Beat::Playing) return {"skipAhead", {&App::seek, step_last(view.records, step)}};
    if (!is_at_end(view))
      return {step < 0 ? "start" : "goOn", {&App::play_step, static_cast<std::size_t>(step + 1)}};
    if (!view.study->is_revealed())
      return {step < 0 ? "start" : "goOn", [this](App&) { words_read_ = true; }};
    return {"toRule", {&App::show_dialog, rule_dialog(view.study->score())}};
  }

  std::uint64_t revision_ = 0;
  Beat beat_{};
  bool words_read_ = false;  // the opening or a verdict, so that the next question may take their place
  bool finished_ = false;
  ChallengeView challenge_;
};

const Registered<LessonTab> registered_lesson_tab{Slot::Tab, "lesson", 5};

}  // namespace
}  // namespace zksim::gui
