#include "sim/tutor/tutor.h"

#include <fmt/format.h>

#include <sstream>
#include <tuple>

#include "sim/course/why_not.h"
#include "sim/course/wording.h"
#include "sim/report/story.h"

namespace zksim {
namespace {

constexpr std::size_t kMostLines = 60;
constexpr std::size_t kLinesAtEachEnd = 12;

/// Leaves out the middle of a long story. An event's further lines are indented, and stay with it.
std::string abridged(const std::string& text, Language language) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < text.size(); at = text.find('\n', at) + 1) {
    if (text.compare(at, 10, "          ") != 0) starts.push_back(at);
  }
  if (starts.size() <= kMostLines) return text;
  return text.substr(0, starts[kLinesAtEachEnd]) + "  " +
         phrase(language, "course.leftOut", {{"n", starts.size() - 2 * kLinesAtEachEnd}}) + '\n' +
         text.substr(starts[starts.size() - kLinesAtEachEnd]);
}

/// Gives a run's story in pieces, in order. The middle of a crowded step is left out.
class StepNarrator {
 public:
  StepNarrator(const History& history, Detail detail, const Dialogue& dialogue)
      : history_{history},
        language_{dialogue.language()},
        story_{history.program(),
               text_,
               {.language = language_, .detail = detail, .terminal = dialogue.terminal(), .heading = false}} {
  }

  /// The step's heading and narration, which give nothing away.
  [[nodiscard]] std::string opening(std::size_t step) {
    return tell(records_of_step(history_, step).first(1));
  }

  [[nodiscard]] std::string rest(std::size_t step) {
    return abridged(tell(records_of_step(history_, step).subspan(1)), language_);
  }

  /// The opening and the rest of the run's last step.
  [[nodiscard]] std::string last_step() {
    const std::size_t last = history_.program().scenario().steps.size() - 1;
    for (std::size_t step = 0; step < last; ++step) std::ignore = tell(records_of_step(history_, step));
    const std::string heading = opening(last);
    return heading + rest(last);
  }

 private:
  [[nodiscard]] std::string tell(std::span<const Record> records) {
    text_.str("");
    for (const Record& record : records) story_.tell(record.event, record.time);
    story_.flush();
    return text_.str();
  }

  const History& history_;
  Language language_;
  std::ostringstream text_;
  Story story_;
};

/// Lets the learner make moves until the challenge is won or given up.
class ChallengeGame {
 public:
  ChallengeGame(const Scenario& scene, const Challenge& challenge, Dialogue& dialogue)
      : scene_{scene}, challenge_{challenge}, dialogue_{dialogue} {}

  std::optional<Score> play() && {
    while (true) {
      const ChallengeStatus status = assess(challenge_, scene_, *history_);
      const Score score{.moves = status.moves};
      show_goals(status, score_label(scene_, score, language_));
      if (status.won()) {
        dialogue_.heading(phrase(language_, "course.won"), Phase::Session);
        return score;
      }
      if (!take_turn()) return std::nullopt;
    }
  }

 private:
  void show_goals(const ChallengeStatus& status, const std::string& score) {
    dialogue_.heading(fmt::format("{}  ({})", phrase(language_, "course.goal"), score), Phase::Trigger);
    for (std::size_t i = 0; i < status.met.size(); ++i) {
      dialogue_.say({narration_line(challenge_.goals[i].say, language_)}, Emphasis::Plain,
                    status.met[i] ? "  [✓] " : "  [ ] ");
    }
  }

  void list(const std::vector<Step>& moves, std::string_view heading) {
    dialogue_.heading(phrase(language_, heading));
    for (std::size_t i = 0; i < moves.size(); ++i) {
      dialogue_.say({step_label(moves[i], language_)}, Emphasis::Plain, fmt::format("  {}) ", i + 1));
    }
  }

  /// Asks for one move and makes it. Returns false if the learner gives up.
  bool take_turn() {
    const std::vector<Step> open = open_moves(challenge_, *history_);
    list(open, "course.yourMove");
    while (true) {
      const std::string reply = dialogue_.ask("course.prompt.move", open.size());
      if (const auto picked = Dialogue::pick(reply, open.size())) {
        moves_.push_back(open[*picked]);
        history_ = play_to_end(with_moves(scene_, moves_));
        dialogue_.write(StepNarrator{*history_, detail_for(lesson_of(scene_)), dialogue_}.last_step());
        return true;
      }
      if (reply == "u" && !moves_.empty()) {
        moves_.pop_back();
        history_ = play_to_end(with_moves(scene_, moves_));
        return true;
      }
      if (reply == "h") dialogue_.say({narration_line(challenge_.hint, language_)}, Emphasis::Plain, "  ");
      if (reply == "s") list(challenge_.solution, "course.solution");
      if (reply == "n") return false;
    }
  }

  const Scenario& scene_;
  const Challenge& challenge_;
  Dialogue& dialogue_;
  Language language_ = dialogue_.language();
  std::vector<Step> moves_;
  std::unique_ptr<History> history_ = play_to_end(scene_);
};

/// Plays a lesson's steps, asks its questions, and closes with its rule.
class Tutor {
 public:
  Tutor(const Scenario& scenario, Dialogue& dialogue) : scenario_{scenario}, dialogue_{dialogue} {}

  Score play_steps() {
    const auto history = play_to_end(scenario_);
    StepNarrator narrator{*history, detail_for(lesson_), dialogue_};
    Score score;
    for (std::size_t step = 0; step < scenario_.steps.size(); ++step) {
      dialogue_.ask("course.prompt.goOn");
      dialogue_.write(narrator.opening(step));
      if (!scenario_.steps[step].ask) {
        dialogue_.write(narrator.rest(step));
        continue;
      }
      const Quiz quiz{scenario_, step};
      const std::size_t guess = ask_question(quiz);
      dialogue_.write("\n" + narrator.rest(step));
      give_verdict(quiz, guess);
      score.right += guess == quiz.answer() ? 1U : 0U;
    }
    return score;
  }

  void close() {
    if (!lesson_.rule.empty()) {
      dialogue_.heading(words("course.rule"));
      dialogue_.say({narration_line(lesson_.rule, language_)}, Emphasis::Plain, "  ");
    }
    show(lesson_.wrong, words("course.wrongWay"), Phase::Fault);
    show(lesson_.right, words(lesson_.wrong.java.empty() ? "course.java" : "course.rightWay"),
         Phase::Session);
    if (lesson_.agreed.empty()) return;
    dialogue_.write("\n");
    dialogue_.say({agreement(lesson_, language_)}, Emphasis::Faint);
  }

 private:
  [[nodiscard]] std::string words(std::string_view key) const { return phrase(language_, key); }

  std::size_t ask_question(const Quiz& quiz) {
    dialogue_.heading(quiz.prompt(language_), Phase::Trigger);
    const std::size_t count = quiz.options().size();
    for (std::size_t i = 0; i < count; ++i) {
      dialogue_.say({quiz.label(i, language_)}, Emphasis::Plain, fmt::format("  {}) ", i + 1));
    }
    std::optional<std::size_t> guess;
    while (!guess) guess = Dialogue::pick(dialogue_.ask("course.prompt.answer", count), count);
    return *guess;
  }

  void give_verdict(const Quiz& quiz, std::size_t guess) {
    const bool right = guess == quiz.answer();
    dialogue_.heading(phrase(language_, right ? "course.right" : "course.wrong",
                             {{"answer", Text{quiz.label(quiz.answer(), language_)}}}),
                      right ? Phase::Session : Phase::Fault);
    if (!quiz.question().then.empty())
      dialogue_.say({narration_line(quiz.question().then, language_)}, Emphasis::Plain, "  ");
    if (right) return;
    dialogue_.heading(phrase(language_, "course.whyNot", {{"guess", Text{quiz.label(guess, language_)}}}));
    for (const Objection& objection : why_not(quiz, guess, language_)) {
      dialogue_.say(objection.text, Emphasis::Plain, "  ");
      if (objection.run)
        dialogue_.write(StepNarrator{*play_to_end(*objection.run), Detail::Normal, dialogue_}.last_step());
    }
  }

  void show(const Approach& approach, const std::string& heading, Phase phase) {
    if (approach.java.empty()) return;
    dialogue_.heading(heading, phase);
    for (const Narration& line : approach.java)
      dialogue_.write("  " + narration_line(line, language_) + '\n');
    if (approach.recipe.empty()) return;
    dialogue_.say(message(language_, "course.explore", {{"recipe", approach.recipe}}), Emphasis::Faint, "  ");
  }

  const Scenario& scenario_;
  const Lesson& lesson_ = lesson_of(scenario_);
  Dialogue& dialogue_;
  Language language_ = dialogue_.language();
};

void tell_save_error(const Gradebook& progress, Dialogue& dialogue) {
  if (progress.error().empty()) return;
  dialogue.say(message(dialogue.language(), "course.trouble", {{"trouble", progress.error()}}));
}

void teach_unit(const Unit& unit, Gradebook& progress, Dialogue& dialogue) {
  const Scenario& scenario = *unit.scenario;
  dialogue.heading(unit_label(unit, dialogue.language()), Phase::Register);
  if (!scenario.say.empty()) dialogue.say({narration_line(scenario.say, dialogue.language())});
  Tutor tutor{scenario, dialogue};
  std::optional<Score> score = tutor.play_steps();
  if (const auto& challenge = lesson_of(scenario).challenge)
    score = ChallengeGame{scenario, *challenge, dialogue}.play();
  const bool had_error = !progress.error().empty();
  if (score) progress.finish(unit.name(), *score);
  if (!had_error) tell_save_error(progress, dialogue);
  dialogue.ask("course.prompt.goOn");
  tutor.close();
}

}  // namespace

void list_course(const Course& course, const Gradebook& progress, Dialogue& dialogue) {
  const Language language = dialogue.language();
  tell_save_error(progress, dialogue);
  for (const Chapter& chapter : course.chapters()) {
    dialogue.heading(fmt::format("{}  ({}/{})", chapter_label(chapter, language), progress.done_in(chapter),
                                 chapter.units.size()));
    for (const Unit& unit : chapter.units) {
      const auto score = progress.score(unit.name());
      const std::string note = score ? score_label(*unit.scenario, *score, language) : "";
      dialogue.say({unit_label(unit, language) + (note.empty() ? "" : "  (" + note + ")")}, Emphasis::Plain,
                   score ? " ✓ " : "   ");
    }
  }
}

void teach(const Course& course, const Unit& first, Gradebook& progress, Dialogue& dialogue) {
  tell_save_error(progress, dialogue);
  try {
    for (const Unit* unit = &first; unit != nullptr; unit = course.after(*unit)) {
      if (unit != &first) dialogue.ask("course.prompt.next");
      teach_unit(*unit, progress, dialogue);
    }
    dialogue.heading(phrase(dialogue.language(), "course.end"));
  } catch (const Dialogue::Quit&) {
    dialogue.say(message(dialogue.language(), "course.left"), Emphasis::Faint);
  }
}

}  // namespace zksim
