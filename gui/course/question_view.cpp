#include "gui/course/parts.h"
#include "sim/course/why_not.h"

namespace zksim::gui {
namespace {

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

}  // namespace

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

}  // namespace zksim::gui
