#include "sim/course/quiz.h"

#include <algorithm>

#include "sim/course/course.h"
#include "sim/course/truth.h"
#include "sim/explain/captions/labels.h"
#include "sim/platform/text.h"
#include "sim/scenario/values.h"

namespace zksim {
namespace {

/// A learner is waiting for the search.
constexpr std::uint64_t kMostStates = 200'000;
constexpr auto kFrequencies = words("always", "sometimes", "never");

void forget_expectations(std::vector<Step>& steps) {
  for (Step& step : steps) {
    step.expect.reset();
    step.ask.reset();
    forget_expectations(step.steps);
  }
}

/// A run to look at: it claims nothing, and is no lesson.
Witness plain(const Witness& run) {
  if (!run) return run;
  Scenario scenario = *run;
  forget_expectations(scenario.steps);
  scenario.lesson.reset();
  return std::make_shared<const Scenario>(std::move(scenario));
}

/// Whether the option is one of the orders that `truth` allows.
bool fits(const Names& option, const Callbacks& truth) {
  auto next = option.begin();
  for (const Names& together : truth) {
    if (option.end() - next < std::ssize(together)) return false;
    if (!std::is_permutation(together.begin(), together.end(), next)) return false;
    next += std::ssize(together);
  }
  return next == option.end();
}

std::string joined(const Names& parts, std::string_view key, Language language) {
  std::string text = printable(parts.front());
  for (std::size_t i = 1; i < parts.size(); ++i)
    text = phrase(language, key, {{"a", Text{text}}, {"b", parts[i]}});
  return text;
}

/// Only the event, if there is no doubt whose it is.
std::string callbacks_label(Names callbacks, const Quiz& quiz, Language language) {
  const std::string prefix = quiz.question().watcher + ' ';
  for (std::string& callback : callbacks) {
    if (callback.starts_with(prefix)) {
      callback.erase(0, prefix.size());
    } else if (const std::size_t space = callback.find(' '); space != std::string::npos &&
                                                             !from_word<Op>(callback.substr(0, space)) &&
                                                             !callback.starts_with("async ")) {
      callback.insert(space, ":");
    }
  }
  return joined(callbacks, "course.then", language);
}

}  // namespace

Quiz::Quiz(const Scenario& scenario, std::size_t step)
    : question_{scenario.steps[step].ask},
      step_{step},
      history_{played(first_steps(scenario, step + 1))},
      options_{question_->options} {
  if (question_->about == Topic::Often) {
    explore_claim(history_->program().scenario());
  } else {
    choose(truth_of(*history_, *question_));
  }
}

void Quiz::explore_claim(Scenario scenario) {
  scenario.properties.clear();
  forget_expectations(scenario.steps);
  Step& race = scenario.steps.back();
  race.expect = std::make_shared<Expectation>(Expectation{.outcome = question_->claim});
  explored_ = how_often(std::make_shared<const Scenario>(scenario), {.max_states = kMostStates});
  if (explored_.frequency == HowOften::Frequency::Undecided) {
    throw BadInput{scenario.source, race.place,
                   "this race is too large to ask about: the search " + explored_.exploration.limit};
  }
  explored_.holds = plain(explored_.holds);
  explored_.fails = plain(explored_.fails);
  for (const std::string_view frequency : kFrequencies) options_.push_back({std::string{frequency}});
  answer_ = static_cast<std::size_t>(explored_.frequency);
}

void Quiz::choose(const Callbacks& truth) {
  auto right =
      std::find_if(options_.begin(), options_.end(), [&](const Names& each) { return fits(each, truth); });
  if (right == options_.end()) {
    right = options_.emplace(options_.begin() + std::ssize(options_) / 2);
    for (const Names& together : truth) right->insert(right->end(), together.begin(), together.end());
  }
  answer_ = static_cast<std::size_t>(right - options_.begin());
}

std::string Quiz::prompt(Language language) const {
  const Question& asked = *question_;
  const std::string_view own = narration(asked.say, language);
  if (!own.empty() && asked.about != Topic::Often) return printable(own);
  const bool narrowed = !asked.watcher.empty() || (asked.about == Topic::Who && !asked.client.empty());
  return phrase(language, "course.ask." + std::string{word(asked.about)} + (narrowed ? ".watcher" : ""),
                {{"client", asked.client}, {"watcher", asked.watcher}, {"path", asked.path}, {"claim", own}});
}

std::string Quiz::label(std::size_t option, Language language) const {
  const Names& value = options_[option];
  const Topic topic = question_->about;
  if (value.empty()) {
    return phrase(language,
                  topic == Topic::Who || topic == Topic::ServerWatches ? "course.nobody" : "course.nothing");
  }
  switch (topic) {  // clang-format off
    case Topic::Hears: return callbacks_label(value, *this, language);
    case Topic::LastRead:
    case Topic::Data: return value.front().empty() ? data_label("") : printable(value.front());
    case Topic::Time: return duration_label(parse_duration(value.front()).value_or(0));
    case Topic::Often: return phrase(language, "course." + value.front());
    case Topic::First:
      return phrase(language, from_word<Op>(value.front().substr(0, value.front().find(' '))) ? "course.returns" : "course.isCalled",
                    {{"what", callbacks_label(value, *this, language)}});
    default: return joined(value, "course.and", language);
  }  // clang-format on
}

}  // namespace zksim
