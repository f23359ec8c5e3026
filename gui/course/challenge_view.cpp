#include <utility>

#include "gui/course/parts.h"
#include "gui/draw/menu.h"

namespace zksim::gui {
namespace {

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

}  // namespace

Intent ChallengeView::update(const View& view) {
  if (revision_ == view.revision || !view.run.is_over()) return {};
  revision_ = view.revision;
  if (std::exchange(name_, view.name) != view.name) helps_ = 0;
  const Challenge& challenge = *view.study->lesson().challenge;
  standing_ = assess(challenge, view.study->scenario(), view.run.history());
  moves_ = open_moves(challenge, view.run.history());
  return standing_.won() ? Intent{&App::finish_unit, Score{.moves = standing_.moves}} : Intent{};
}

Intent ChallengeView::draw_goals(const View& view) {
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

Intent ChallengeView::draw_help(const Challenge& challenge) {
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

Intent ChallengeView::draw_buttons(const View& view, Box row) const {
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

}  // namespace zksim::gui
