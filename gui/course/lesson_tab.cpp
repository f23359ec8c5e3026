#include <utility>

#include "gui/course/classroom.h"
#include "gui/course/parts.h"
#include "gui/draw/menu.h"
#include "sim/course/why_not.h"

// The Lesson tab, which narrates a lesson step by step, asks its questions and shows a challenge's goals.
namespace zksim::gui {
namespace {

/// A step's narration, or else what it does.
std::string step_words(const Step& step, Language language) {
  return step.say.empty() ? step_label(step, language) : narration_line(step.say, language);
}

constexpr float kKeyWidth = 26;
constexpr float kOptionPadding = 5;

bool option_button(std::size_t place, const std::string& text) {
  const Text words = plain(text);
  const float height =
      paragraph_height(words, free_space().width() - 2 - kKeyWidth - kOptionPadding, Face::Body);
  const Box box = next_row(height + 2 * kOptionPadding).inset(1, 0);
  next_row(4);
  fill(box, {Ink::Trigger, hovered(box) ? 0.26F : 0.1F}, 6);
  outline(box, {Ink::Trigger, 0.55F}, 6);
  Box inside = box.inset(0, kOptionPadding);
  const std::string key = std::to_string(place + 1);
  label(inside.take_left(kKeyWidth), key, {Face::Bold, Ink::Trigger, Align::Centre});
  inside.take_right(kOptionPadding);
  paragraph(inside, words);
  return mirror().add_control(words.plain) || clicked(box) || ui().chord == key;
}

Intent give_answer(std::size_t step, std::size_t option) {
  return [=](App& app) {
    if (app.dialog() || app.view().classroom.touring) return;
    app.change_study([=](Study& study) { study.answer(option); }, {&App::play_step, step});
  };
}

Intent detour(const Witness& run, std::size_t step) {
  return [=](App& app) {
    app.change_study([&](Study& study) { study.make_detour(run); }, {&App::play_step, step});
  };
}

Intent draw_why_not(const Quiz& quiz, std::size_t guess, std::size_t step) {
  Intent intent;
  prose(course_words("whyNot", {{"guess", Text{quiz.label(guess, ui().language)}}}), {Face::Bold});
  for (const Objection& objection : why_not(quiz, guess, ui().language)) {
    prose(objection.text);
    if (objection.record && link(course_words("showMe"))) intent |= {&App::select, *objection.record};
    if (objection.run && link(course_words("showOrder"))) intent |= detour(objection.run, step);
    next_row(4);
  }
  return intent;
}

/// For the answer "sometimes", offers both orders, since the lesson's own run shows only one.
Intent draw_both_orders(const HowOften& explored, std::size_t step) {
  if (!explored.holds || !explored.fails) return {};
  const bool holds = link(course_words("showTrue"));
  const bool fails = link(course_words("showFalse"));
  return holds || fails ? detour(holds ? explored.holds : explored.fails, step) : Intent{};
}

/// The open question, and a button for each option.
Intent draw_question(const View& view) {
  const std::size_t step = view.study->revealed();
  const Step& asking = view.study->scenario().steps[step];
  const Quiz& quiz = *view.study->quiz(step);
  prose(course_words("comingUp", {{"n", step + 1}}), kMuted);
  passage(step_words(asking, view.language));
  passage(quiz.prompt(view.language), {Face::Bold, Ink::Trigger});
  Intent intent;
  for (std::size_t option = 0; option < quiz.options().size(); ++option) {
    if (option_button(option, quiz.label(option, view.language))) intent = give_answer(step, option);
  }
  return intent;
}

/// How the step's question was answered, and why a wrong answer is wrong.
Intent draw_verdict(const View& view, std::size_t step) {
  const Quiz& quiz = *view.study->quiz(step);
  const std::optional<std::size_t> guess = view.study->guess(step);
  const bool right = guess == quiz.answer();
  if (guess) {
    passage(
        course_words(right ? "right" : "wrong", {{"answer", Text{quiz.label(quiz.answer(), view.language)}}}),
        {Face::Bold, right ? Ink::Session : Ink::Fault});
  }
  passage(narration_line(quiz.question().then, view.language));
  return guess && !right ? draw_why_not(quiz, *guess, step) : draw_both_orders(quiz.explored(), step);
}

constexpr float kMarkWidth = 24;

void draw_goal(const Goal& goal, bool met) {
  const Text words = plain(narration_line(goal.say, ui().language));
  Box row = next_row(paragraph_height(words, free_space().width() - kMarkWidth, Face::Body));
  const Box mark = row.take_left(kMarkWidth).take_top(line_height(Face::Body)).take_left(16);
  if (met) {
    tick(mark.centre(), 11, Ink::Session);
  } else {
    arc(mark.centre(), 6, 1, Ink::Muted, 1.5F);
  }
  note_shown(course_words(met ? "met" : "unmet"), mark, false);
  paragraph(row, words);
  next_row(4);
}

Intent make_move(const Step& move) { return Intent{&App::seek, SIZE_MAX} |= {&App::act, move}; }

Intent restart() {
  return [](App& app) { app.change_study([](Study&) {}, {&App::seek, SIZE_MAX}); };
}

/// A challenge's goals, hint and buttons. It judges each run once.
class ChallengeView {
 public:
  [[nodiscard]] Intent update(const View& view) {
    if (revision_ == view.revision || !view.run.is_over()) return {};
    revision_ = view.revision;
    if (std::exchange(name_, view.name) != view.name) help_level_ = 0;
    const Challenge& challenge = *view.study->lesson().challenge;
    status_ = assess(challenge, view.study->scenario(), view.run.history());
    moves_ = open_moves(challenge, view.run.history());
    return status_.won() ? Intent{&App::finish_unit, Score{.moves = status_.moves}} : Intent{};
  }

  [[nodiscard]] Intent draw_goals(const View& view) {
    if (revision_ != view.revision) return {};
    const Challenge& challenge = *view.study->lesson().challenge;
    Box heading = next_row(line_height(Face::Bold) + 4);
    take_label(heading, score_label(view.study->scenario(), {.moves = status_.moves}, view.language),
               {Face::Small, Ink::Muted, Align::Right});
    label(heading, course_words(status_.won() ? "won" : "goal"),
          {Face::Bold, status_.won() ? Ink::Session : Ink::Trigger});
    for (std::size_t i = 0; i < challenge.goals.size(); ++i) draw_goal(challenge.goals[i], status_.met[i]);
    if (status_.forbidden_move) {
      passage(course_words("foul", {{"move", Text{step_label(*status_.forbidden_move, view.language)}}}),
              {Face::Body, Ink::Fault});
    }
    return status_.won() ? Intent{} : draw_help(challenge);
  }

  [[nodiscard]] Intent draw_buttons(const View& view, Box row) const {
    Intent intent;
    const Box anchor = row;
    const bool won = status_.won();
    const bool pressed = take_button(row, course_words(won ? "toRule" : "makeMove"), true);
    if (won && pressed) intent |= {&App::show_dialog, rule_dialog({.moves = status_.moves})};
    if (const PopupMenu menu{"moves", pressed && !won, anchor}) {
      for (const Step& move : moves_) {
        if (menu_item(step_label(move, view.language))) intent |= make_move(move);
      }
      menu_heading(course_words("orOnStage"));
    }
    if (!view.sandbox.can_undo()) return intent;
    if (take_button(row, course_words("undo"))) intent |= {&App::edit, &Sandbox::undo};
    if (take_button(row, course_words("reset"))) intent |= restart();
    return intent;
  }

 private:
  [[nodiscard]] Intent draw_help(const Challenge& challenge) {
    if (help_level_ >= 1) prose(narration_line(challenge.hint, ui().language), {Face::Body, Ink::Muted});
    if (help_level_ >= 2) {
      for (const Step& move : challenge.solution) prose(step_label(move, ui().language), kMonoMuted);
      return {};
    }
    const bool hint_is_next = help_level_ == 0 && !challenge.hint.empty();
    if (!link(course_words(hint_is_next ? "showHint" : "showSolution"))) return {};
    help_level_ = hint_is_next ? 1 : 2;
    return [](App&) {};  // so that the frame is drawn again
  }

  std::uint64_t revision_ = 0;
  std::string name_;
  ChallengeStatus status_;
  std::vector<Step> moves_;
  int help_level_ = 0;  // 1: the hint is shown; 2: the solution too
};

/// Where the playhead stands in a lesson, which decides what the tab says and what its button does.
enum class LessonState : std::uint8_t {
  Opening,
  Playing,  // inside a step
  Settled,  // at the end of a step
  Asking,
  Challenge,
  OffScript,  // the user has changed the run, or is looking at another order
};

/// Ignores the key while a dialog or the tour is open, since it is meant for them.
Intent on_key(const Intent& intent) {
  return [=](App& app) {
    if (!app.dialog() && !app.view().classroom.touring) intent.carry_out(app);
  };
}

bool is_at_end(const View& view) { return view.run.is_over() && view.now == view.stops().last(); }

std::size_t step_on_show(const View& view) {
  return static_cast<std::size_t>(std::max(view.record().step, 0));
}

Intent back_to_lesson(const View& view) {
  const std::size_t step = std::min(step_on_show(view), view.study->revealed());
  return [step](App& app) {
    app.change_study(
        [](Study& study) { study.make_detour(nullptr); },
        [step](App& back) { back.seek(step_last(back.view().records, static_cast<int>(step))); });
  };
}

/// Draws the text in large type, if that leaves `spare` points for what follows.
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
    const LessonState now = state(view);
    const bool arrived = std::exchange(state_, now) != now;
    if (now == LessonState::Challenge) return challenge_.update(view);
    if (arrived && now == LessonState::Asking) return {&App::show_tab, std::string{"lesson"}};
    const bool finished = now == LessonState::Settled && is_at_end(view) && view.study->is_revealed();
    const bool first_time = std::exchange(finished_, finished) != finished;
    return finished && first_time ? Intent{&App::finish_unit, view.study->score()} : Intent{};
  }

  Intent draw(const View& view) override {
    const Mirror::Part part{"lesson"};
    Box box = free_space();
    if (state_ == LessonState::Asking) return draw_in_pane(view, box);
    const Box buttons = box.take_bottom(kControlHeight);
    box.take_bottom(6);
    Intent intent = draw_in_pane(view, box);
    return intent |= draw_buttons(view, buttons);
  }

 private:
  Intent draw_in_pane(const View& view, const Box& box) {
    // Each state and step gets a pane of its own, so that it starts scrolled to the top.
    const std::string id =
        std::to_string(static_cast<int>(state_)) + "." + std::to_string(view.record().step);
    const Pane pane{id.c_str(), box};
    return draw_words(view);
  }

  [[nodiscard]] LessonState state(const View& view) const {
    const Study& study = *view.study;
    const int step = view.record().step;
    const bool settled = view.now == step_last(view.records, step);
    const bool is_last = step + 1 >= static_cast<int>(study.revealed());
    const bool changed = view.sandbox.can_undo();
    if (study.lesson().challenge && study.is_revealed() && (changed || (is_last && settled)))
      return LessonState::Challenge;
    if (changed || study.is_on_detour()) return LessonState::OffScript;
    const bool has_words = step < 0 || study.quiz(step_on_show(view)) != nullptr;
    if (is_at_end(view) && !study.is_revealed() && (words_read_ || !has_words)) return LessonState::Asking;
    if (step < 0) return LessonState::Opening;
    return settled ? LessonState::Settled : LessonState::Playing;
  }

  Intent draw_words(const View& view) {
    switch (state_) {  // clang-format off
      case LessonState::Opening: return draw_opening(view);
      case LessonState::Asking: return draw_question(view);
      case LessonState::Challenge: return challenge_.draw_goals(view);
      case LessonState::OffScript: passage(course_words(view.study->is_on_detour() ? "detour" : "astray")); return {};
      default: return draw_step(view);
    }  // clang-format on
  }

  static Intent draw_opening(const View& view) {
    const Scenario& scenario = view.study->scenario();
    const Unit* unit = view.classroom.course.find(view.name);
    passage(unit != nullptr ? unit_label(*unit, view.language) : title_of(scenario, view.language),
            {Face::Title});
    narrate(narration_line(scenario.say, view.language), line_height(Face::Body) + kParagraphGap);
    if (view.study->is_revealed() || !link(course_words("skipQuestions"))) return {};
    return [](App& app) {
      app.change_study([](Study& study) { study.reveal(SIZE_MAX); }, {&App::play_step, 0});
    };
  }

  [[nodiscard]] Intent draw_step(const View& view) const {
    const std::size_t step = step_on_show(view);
    const Quiz* quiz = view.study->quiz(step);
    if (quiz != nullptr && state_ == LessonState::Settled) return draw_verdict(view, step);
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
    if (state_ == LessonState::Challenge) return challenge_.draw_buttons(view, row);
    const auto [name, onward] = next_button(view);
    const bool pressed = take_button(row, course_words(name), true);
    if (state_ != LessonState::OffScript && state_ != LessonState::Opening) {
      label(row,
            course_words("stepOf",
                         {{"n", view.record().step + 1}, {"of", view.study->scenario().steps.size()}}),
            kMuted);
    }
    // At the end of the run, a presenter's remote (Right, PageDown) also goes on. No key drops the user's
    // changes.
    const bool keyed =
        ui().chord == "Enter" || (is_at_end(view) && (ui().chord == "Right" || ui().chord == "PageDown"));
    if (pressed) return onward;
    return keyed && !view.sandbox.can_undo() ? on_key(onward) : Intent{};
  }

  /// The button's message and its intent.
  std::pair<std::string_view, Intent> next_button(const View& view) {
    const int step = view.record().step;
    if (state_ == LessonState::OffScript)
      return {view.sandbox.can_undo() ? "dropChanges" : "back", back_to_lesson(view)};
    if (state_ == LessonState::Playing) return {"skipAhead", {&App::seek, step_last(view.records, step)}};
    if (!is_at_end(view))
      return {step < 0 ? "start" : "goOn", {&App::play_step, static_cast<std::size_t>(step + 1)}};
    if (!view.study->is_revealed())
      return {step < 0 ? "start" : "goOn", [this](App&) { words_read_ = true; }};
    return {"toRule", {&App::show_dialog, rule_dialog(view.study->score())}};
  }

  std::uint64_t revision_ = 0;
  LessonState state_{};
  bool words_read_ =
      false;  // the user has read the opening or the verdict, so the next question may replace it
  bool finished_ = false;
  ChallengeView challenge_;
};

const Registered<LessonTab> registered_lesson_tab{Slot::Tab, "lesson", 5};

}  // namespace
}  // namespace zksim::gui
