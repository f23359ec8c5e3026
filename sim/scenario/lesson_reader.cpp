#include "sim/scenario/lesson_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/scenario/expect_reader.h"
#include "sim/scenario/source.h"

namespace zksim {
namespace {

constexpr auto kLessonKeys =
    words("order", "chapter", "detail", "rule", "java", "recipe", "wrong", "agreed", "challenge");
constexpr auto kDetails = words("brief", "normal", "full");
constexpr std::int64_t kLargestNumber = 1'000'000;

class LessonReader {
 public:
  LessonReader(const Values& values, const Cast& cast, StepReader& steps)
      : values_{values}, cast_{cast}, steps_{steps} {}

  [[nodiscard]] Lesson lesson(Json json) const {
    Lesson lesson;
    if (!values_.allow_keys(json, kLessonKeys)) return lesson;
    lesson.chapter = narration(json, "chapter");
    lesson.rule = narration(json, "rule");
    lesson.right = approach(json);
    if (const auto order = json.find("order")) lesson.order = number(*order, 0);
    if (const auto detail = json.find("detail")) {
      lesson.detail = kDetails[values_.one_of(*detail, "detail", kDetails).value_or(0)];
    }
    if (const auto wrong = json.find("wrong"); wrong && values_.allow_keys(*wrong, words("java", "recipe"))) {
      lesson.wrong = approach(*wrong);
    }
    if (const auto agreed = json.find("agreed")) lesson.agreed = releases(*agreed);
    if (const auto task = json.find("challenge")) lesson.challenge = challenge(*task);
    return lesson;
  }

 private:
  [[nodiscard]] Narration narration(Json object, std::string_view key) const {
    const auto json = object.find(key);
    return json ? values_.narration(*json) : Narration{};
  }

  [[nodiscard]] std::int64_t number(Json json, std::int64_t least) const {
    return values_.integer(json, least, kLargestNumber).value_or(least);
  }

  [[nodiscard]] Approach approach(Json json) const {
    Approach approach;
    if (const auto java = json.find("java")) {
      for (const Json line : values_.items(*java)) approach.java.push_back(values_.narration(line));
    }
    if (const auto recipe = json.find("recipe")) {
      const std::vector<std::string> bundled = bundled_scenarios();
      const std::vector<std::string_view> names{bundled.begin(), bundled.end()};
      if (values_.one_of(*recipe, "bundled scenario", names)) approach.recipe = recipe->string();
    }
    return approach;
  }

  [[nodiscard]] std::vector<Release> releases(Json json) const {
    std::vector<Release> releases;
    for (const Json item : values_.items(json)) {
      if (const auto release = values_.choice<Release>(item, "ZooKeeper release"))
        releases.push_back(*release);
    }
    return releases;
  }

  [[nodiscard]] Challenge challenge(Json json) const {
    Challenge challenge;
    if (!values_.allow_keys(json, words("goals", "allowed", "hint", "par", "solution"))) return challenge;
    challenge.hint = narration(json, "hint");
    if (const auto goals = values_.required(json, "a challenge", "goals")) {
      for (const Json item : values_.items(*goals)) challenge.goals.push_back(goal(item));
      if (challenge.goals.empty()) values_.refuse(*goals, "a challenge needs at least one goal");
    }
    if (const auto allowed = json.find("allowed")) challenge.allowed = moves(*allowed);
    if (const auto par = values_.required(json, "a challenge", "par")) {
      challenge.par = static_cast<std::size_t>(number(*par, 1));
    }
    if (const auto solution = values_.required(json, "a challenge", "solution")) {
      challenge.solution = steps_.steps(*solution, {});
    }
    return challenge;
  }

  [[nodiscard]] ByName<std::vector<Op>> moves(Json json) const {
    ByName<std::vector<Op>> moves;
    for (const auto [name, ops] : values_.members(json)) {
      std::vector<Op>& allowed = moves[std::string{name.string()}];
      for (const Json item : values_.items(ops)) {
        if (values_.one_of(item, "op", allowed_ops(Within::Schedule))) {
          allowed.push_back(from_word<Op>(item.string()).value_or(Op{}));
        }
      }
      const bool to_server = std::any_of(allowed.begin(), allowed.end(), names_server);
      std::ignore = to_server ? cast_.server(name) : cast_.client(name);
    }
    return moves;
  }

  [[nodiscard]] Goal goal(Json json) const {
    Goal goal{.say = narration(json, "say")};
    if (!values_.require(json, JsonKind::Object)) return goal;
    std::ignore = values_.required(json, "a goal", "say");
    for (const auto [key, value] : json.members()) {
      if (const auto kind = from_word<GoalKind>(key.string())) {
        goal.kind = *kind;
        goal.kind == GoalKind::State ? read_state(json, value, goal) : read_subject(json, value, goal);
        return goal;
      }
    }
    values_.refuse(json, fmt::format("a goal needs one of {}", fmt::join(kWords<GoalKind>, ", ")));
    return goal;
  }

  void read_state(Json json, Json state, Goal& goal) const {
    values_.allow_keys(json, words("say", "state"));
    goal.state = read_expectation(values_, cast_, state, {.op = Op::Wait}).outcome;
    if (goal.state.callbacks || goal.state.counters) {
      values_.refuse(state, "a goal's state has only serverWatches, clientWatches, lastRead and tree");
    }
  }

  void read_subject(Json json, Json subject, Goal& goal) const {
    const bool hears = goal.kind == GoalKind::Hears;
    const auto keys = words("say", "client", word(goal.kind), "times");
    values_.allow_keys(json, Words{keys}.first(hears ? 4 : 3));
    goal.subject = hears ? read_callback(values_, subject) : std::string{values_.path(subject).value_or("")};
    if (const auto client = values_.required(json, "this goal", "client")) {
      goal.client = cast_.client(*client).value_or("");
    }
    if (const auto times = json.find("times")) goal.times = number(*times, 0);
  }

  const Values& values_;
  const Cast& cast_;
  StepReader& steps_;
};

}  // namespace

Lesson read_lesson(const Values& values, const Cast& cast, StepReader& steps, Json json) {
  return LessonReader{values, cast, steps}.lesson(json);
}

}  // namespace zksim
