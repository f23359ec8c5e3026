#include <fmt/format.h>

#include "sim/course/tutor.h"
#include "sim/course/wording.h"

namespace zksim {
namespace {

class Referee {
 public:
  Referee(const Scenario& scene, const Challenge& challenge, Dialogue& dialogue)
      : scene_{scene}, challenge_{challenge}, dialogue_{dialogue} {}

  std::optional<Score> play() && {
    while (true) {
      const Standing standing = assess(challenge_, scene_, *history_);
      const Score score{.moves = standing.moves};
      show_goals(standing, score_label(scene_, score, language_));
      if (standing.won()) {
        dialogue_.heading(phrase(language_, "course.won"), Phase::Session);
        return score;
      }
      if (!take_turn()) return std::nullopt;
    }
  }

 private:
  void show_goals(const Standing& standing, const std::string& score) {
    dialogue_.heading(fmt::format("{}  ({})", phrase(language_, "course.goal"), score), Phase::Trigger);
    for (std::size_t i = 0; i < standing.met.size(); ++i) {
      dialogue_.say({spoken(challenge_.goals[i].say, language_)}, Emphasis::Plain,
                    standing.met[i] ? "  [✓] " : "  [ ] ");
    }
  }

  void list(const std::vector<Step>& moves, std::string_view heading) {
    dialogue_.heading(phrase(language_, heading));
    for (std::size_t i = 0; i < moves.size(); ++i) {
      dialogue_.say({step_label(moves[i], language_)}, Emphasis::Plain, fmt::format("  {}) ", i + 1));
    }
  }

  /// False if the learner gives up.
  bool take_turn() {
    const std::vector<Step> open = open_moves(challenge_, *history_);
    list(open, "course.yourMove");
    while (true) {
      const std::string reply = dialogue_.ask("course.prompt.move", open.size());
      if (const auto picked = Dialogue::pick(reply, open.size())) {
        make(open[*picked]);
        return true;
      }
      if (reply == "u" && !moves_.empty()) {
        moves_.pop_back();
        history_ = played(with_moves(scene_, moves_));
        return true;
      }
      if (reply == "h") dialogue_.say({spoken(challenge_.hint, language_)}, Emphasis::Plain, "  ");
      if (reply == "s") list(challenge_.solution, "course.solution");
      if (reply == "n") return false;
    }
  }

  void make(const Step& move) {
    moves_.push_back(move);
    history_ = played(with_moves(scene_, moves_));
    dialogue_.write(Teller{*history_, detail_for(lesson_of(scene_)), dialogue_}.last_step());
  }

  const Scenario& scene_;
  const Challenge& challenge_;
  Dialogue& dialogue_;
  Language language_ = dialogue_.language();
  std::vector<Step> moves_;
  std::unique_ptr<History> history_ = played(scene_);
};

}  // namespace

std::optional<Score> referee(const Scenario& scene, const Challenge& challenge, Dialogue& dialogue) {
  return Referee{scene, challenge, dialogue}.play();
}

}  // namespace zksim
