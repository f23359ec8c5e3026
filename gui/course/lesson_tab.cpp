#include <utility>

#include "gui/course/classroom.h"
#include "gui/course/parts.h"
#include "gui/draw/menu.h"
#include "sim/course/why_not.h"

namespace zksim::gui {
namespace {

/// A step's narration, or else what it does.
std::string step_words(const Step& step, Language language) {
  return step.say.empty() ? step_label(step, language) : spoken(step.say, language);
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
  return clicked(box) || ui().chord == key;
}

Intent answering(std::size_t step, std::size_t option) {
  return [=](App& app) {
    if (app.dialog() || app.view().classroom.touring) return;
    app.steer([=](Study& study) { study.answer(option); }, {&App::play_step, step});
  };
}

Intent detour(const Witness& run, std::size_t step) {
  return [=](App& app) { app.steer([&](Study& study) { study.make_detour(run); }, {&App::play_step, step}); };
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

/// For "sometimes": the clock's run shows only one of the two.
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
    if (option_button(option, quiz.label(option, view.language))) intent = answering(step, option);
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
  passage(spoken(quiz.question().then, view.language));
  return guess && !right ? draw_why_not(quiz, *guess, step) : draw_both_orders(quiz.explored(), step);
}

constexpr float kMarkWidth = 24;

void draw_goal(const Goal& goal, bool met) {
  const Text words = plain(spoken(goal.say, ui().language));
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

Intent making(const Step& move) { return Intent{&App::seek, SIZE_MAX} |= {&App::act, move}; }

Intent starting_again() {
  return [](App& app) { app.steer([](Study&) {}, {&App::seek, SIZE_MAX}); };
}

/// Goals, hint and par. It works them out once for each run.
class ChallengeView {
 public:
  [[nodiscard]] Intent update(const View& view) {
    if (revision_ == view.revision || !view.run.is_over()) return {};
    revision_ = view.revision;
    if (std::exchange(name_, view.name) != view.name) helps_ = 0;
    const Challenge& challenge = *view.study->lesson().challenge;
    standing_ = assess(challenge, view.study->scenario(), view.run.history());
    moves_ = open_moves(challenge, view.run.history());
    return standing_.won() ? Intent{&App::finish_unit, Score{.moves = standing_.moves}} : Intent{};
  }

  [[nodiscard]] Intent draw_goals(const View& view) {
    if (revision_ != view.revision) return {};
    const Challenge& challenge = *view.study->lesson().challenge;
    Box heading = next_row(line_height(Face::Bold) + 4);
    take_label(heading, score_label(view.study->scenario(), {.moves = standing_.moves}, view.language),
               {Face::Small, Ink::Muted, Align::Right});
    label(heading, course_words(standing_.won() ? "won" : "goal"),
          {Face::Bold, standing_.won() ? Ink::Session : Ink::Trigger});
    for (std::size_t i = 0; i < challenge.goals.size(); ++i) draw_goal(challenge.goals[i], standing_.met[i]);
    if (standing_.foul) {
      passage(course_words("foul", {{"move", Text{step_label(*standing_.foul, view.language)}}}),
              {Face::Body, Ink::Fault});
    }
    return standing_.won() ? Intent{} : draw_help(challenge);
  }

  [[nodiscard]] Intent draw_buttons(const View& view, Box row) const {
    Intent intent;
    const Box anchor = row;
    const bool won = standing_.won();
    const bool pressed = take_button(row, course_words(won ? "toRule" : "makeMove"), true);
    if (won && pressed) intent |= {&App::show_dialog, rule_dialog({.moves = standing_.moves})};
    if (const Menu menu{"moves", pressed && !won, anchor}) {
      for (const Step& move : moves_) {
        if (menu_item(step_label(move, view.language))) intent |= making(move);
      }
      menu_heading(course_words("orOnStage"));
    }
    if (!view.sandbox.can_undo()) return intent;
    if (take_button(row, course_words("undo"))) intent |= {&App::edit, &Sandbox::undo};
    if (take_button(row, course_words("reset"))) intent |= starting_again();
    return intent;
  }

 private:
  [[nodiscard]] Intent draw_help(const Challenge& challenge) {
    if (helps_ >= 1) prose(spoken(challenge.hint, ui().language), {Face::Body, Ink::Muted});
    if (helps_ >= 2) {
      for (const Step& move : challenge.solution) prose(step_label(move, ui().language), kMonoMuted);
      return {};
    }
    const bool hint_is_next = helps_ == 0 && !challenge.hint.empty();
    if (!link(course_words(hint_is_next ? "showHint" : "showSolution"))) return {};
    helps_ = hint_is_next ? 1 : 2;
    return [](App&) {};  // so that the frame is drawn again
  }

  std::uint64_t revision_ = 0;
  std::string name_;
  Standing standing_;
  std::vector<Step> moves_;
  int helps_ = 0;  // 1: the hint is shown; 2: the solution too
};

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
