#include "sim/course/why_not.h"

#include <algorithm>
#include <iterator>

#include "sim/course/truth.h"
#include "sim/explain/caption.h"
#include "sim/explain/why_text.h"

namespace zksim {
namespace {

constexpr std::size_t kMostObjections = 3;

/// What `a` has more often than `b`.
Names surplus(Names a, Names b) {
  std::sort(a.begin(), a.end());
  std::sort(b.begin(), b.end());
  Names more;
  std::set_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(more));
  return more;
}

bool contains(const Names& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

Objection against_frequency(const Quiz& quiz, std::size_t option, Language language) {
  const HowOften& explored = quiz.explored();
  const auto guess = static_cast<HowOften::Frequency>(option);
  if (guess == HowOften::Frequency::Always)
    return {message(language, "course.not.always"), {}, explored.fails};
  if (guess == HowOften::Frequency::Never) return {message(language, "course.not.never"), {}, explored.holds};
  return {message(language, explored.holds ? "course.not.sometimes.always" : "course.not.sometimes.never",
                  {{"states", explored.exploration.counts.states}})};
}

/// Gathers from the run what a guess overlooked: writes that were never announced, and events that did
/// happen.
class Rebuttal {
 public:
  Rebuttal(const Quiz& quiz, std::size_t option, Language language)
      : history_{quiz.history()},
        program_{history_.program()},
        question_{quiz.question()},
        step_{quiz.records()},
        language_{language},
        guess_{quiz.options()[option]},
        imagined_{surplus(guess_, quiz.options()[quiz.answer()])},
        overlooked_{surplus(quiz.options()[quiz.answer()], guess_)} {}

  std::vector<Objection> objections() && {
    for (const std::string& client : supposedly_told()) add_silence(program_.clients(client).first);
    if (found_.empty() || (question_.about == Topic::Who && !overlooked_.empty())) add_events();
    if (found_.empty()) found_.push_back({message(language_, "course.not.happened")});
    return std::move(found_);
  }

 private:
  /// The clients that the guess credits with news which they did not get.
  [[nodiscard]] Names supposedly_told() const {
    const auto is_news = [](const std::string& callback) {
      return callback.find(" Node") != std::string::npos;
    };
    if (question_.about == Topic::Who && question_.client.empty()) return imagined_;
    if (question_.about == Topic::Hears && std::any_of(imagined_.begin(), imagined_.end(), is_news)) {
      return {question_.client};
    }
    return {};
  }

  /// The step's first write that the client was not told of, or else the last write before the step.
  void add_silence(ClientId client) {
    const Inquiry inquiry{history_};
    const auto writes = inquiry.writes();
    auto write = std::lower_bound(writes.begin(), writes.end(), place_of(step_.front()));
    if (write == writes.end() && write != writes.begin()) --write;
    for (; write != writes.end() && found_.size() < kMostObjections; ++write) {
      const WhyAnswer answer = inquiry.ask(*write, client);
      if (was_told(answer.fate)) continue;
      found_.push_back(
          {explain(inquiry, answer, history_.state().world, language_).answer, answer.responsible});
      return;
    }
  }

  /// The first and the last of the step's events that bear on the question, and what follows from the last.
  void add_events() {
    const auto bears = [&](const Record& record) { return bears_on(record.event); };
    const auto first = std::find_if(step_.begin(), step_.end(), bears);
    if (first == step_.end()) return;
    const Record& last = *std::find_if(step_.rbegin(), step_.rend(), bears);
    const bool only_the_end_counts = question_.about == Topic::LastRead || question_.about == Topic::Data;
    if (&*first != &last && !only_the_end_counts) add_caption(*first);
    add_caption(last);
  }

  void add_caption(const Record& record) {
    Text sentence = caption(record.event, program_, language_).sentence;
    const auto same = [&](const Objection& each) { return each.text == sentence; };
    if (std::none_of(found_.begin(), found_.end(), same))
      found_.push_back({std::move(sentence), place_of(record)});
  }

  [[nodiscard]] bool bears_on(const Event& event) const {
    const auto is = [&](auto... kinds) { return ((event.kind == kinds) || ...); };
    const bool clients =
        question_.client.empty() || (event.client && program_.name(event.client) == question_.client);
    const bool paths =
        question_.path.empty() || (event.path && program_.pool()[event.path] == question_.path);
    if (!clients || !paths) return false;
    switch (question_.about) {  // clang-format off
      case Topic::Hears:
      case Topic::Who: return is(EventKind::CallbackStarted) && (overlooked_.empty() || was_overlooked(event));
      case Topic::Result: return is(EventKind::CallFinished) ? event.async : is(EventKind::CallReturned);
      case Topic::LastRead: return is(EventKind::CallReturned) && event.op == Op::GetData;
      case Topic::Data: return is(EventKind::NodeChanged);
      case Topic::ServerWatches:
      case Topic::Watches: return is(EventKind::WatchAdded, EventKind::WatchRemoved, EventKind::WatcherRemoved);
      case Topic::Notifications: return is(EventKind::WatchersLookedUp, EventKind::EventQueued);
      case Topic::CallbacksRun: return is(EventKind::WatchersLookedUp, EventKind::EventQueued) && event.amount > 0;
      case Topic::Requests: return is(EventKind::CallMade);
      case Topic::First: return contains(guess_, happening(event, program_.pool())) || was_overlooked(event);
      default: return is(EventKind::CallbackStarted);
    }  // clang-format on
  }

  [[nodiscard]] bool was_overlooked(const Event& event) const {
    if (question_.about != Topic::Who) return contains(overlooked_, happening(event, program_.pool()));
    if (event.async) return false;
    return contains(overlooked_,
                    question_.client.empty() ? program_.name(event.client) : program_.pool()[event.watcher]);
  }

  [[nodiscard]] std::size_t place_of(const Record& record) const {
    return static_cast<std::size_t>(&record - history_.records().data());
  }

  const History& history_;
  const Program& program_;
  const Question& question_;
  std::span<const Record> step_;
  Language language_;
  Names guess_;
  Names imagined_;    // in the guess, but not in the run
  Names overlooked_;  // the other way round
  std::vector<Objection> found_;
};

}  // namespace

std::vector<Objection> why_not(const Quiz& quiz, std::size_t option, Language language) {
  if (option == quiz.answer()) return {};
  if (quiz.question().about == Topic::Often) return {against_frequency(quiz, option, language)};
  return Rebuttal{quiz, option, language}.objections();
}

}  // namespace zksim
