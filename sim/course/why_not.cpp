#include "sim/course/why_not.h"

#include <algorithm>
#include <iterator>

#include "sim/explain/captions/caption.h"
#include "sim/explain/why/text.h"

namespace zksim {
namespace {

constexpr std::size_t kMostObjections = 3;

/// What `a` has more often than `b`.
Names surplus(Names a, Names b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  Names more;
  std::ranges::set_difference(a, b, std::back_inserter(more));
  return more;
}

bool contains(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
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
        only_in_guess_{surplus(guess_, quiz.options()[quiz.answer()])},
        only_in_answer_{surplus(quiz.options()[quiz.answer()], guess_)} {}

  std::vector<Objection> objections() && {
    for (const std::string& client : wrongly_guessed_clients())
      add_why_not_told(program_.clients(client).first);
    if (question_.about == Topic::Result || question_.about == Topic::LastRead) {
      add_reading();
    } else if (is_about_hearing() && !only_in_answer_.empty()) {
      add_missed_callback();
    } else if (found_.empty()) {
      add_events();
    }
    if (found_.empty()) found_.push_back({message(language_, "course.not.happened")});
    found_.resize(std::min(found_.size(), kMostObjections));
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool is_about_hearing() const {
    return question_.about == Topic::Hears || question_.about == Topic::Who;
  }

  /// The clients that the guess says were notified, but were not.
  [[nodiscard]] Names wrongly_guessed_clients() const {
    const auto is_news = [](const std::string& callback) {
      return callback.find(" Node") != std::string::npos;
    };
    if (question_.about == Topic::Who && question_.client.empty()) return only_in_guess_;
    if (question_.about == Topic::Hears && std::ranges::any_of(only_in_guess_, is_news)) {
      return {question_.client};
    }
    return {};
  }

  /// Why the client was not told of the step's first such write, or else of the last write before the step.
  void add_why_not_told(ClientId client) {
    const World& world = history_.state().world;
    if (world.clients[client].paused || world.clients[client].link != Link::Up) {
      return add(latest(EventKind::ClientFault, step_.back(),
                        [&](const Event& event) { return event.client == client; }),
                 With::Lesson);
    }
    const Inquiry inquiry{history_};
    const auto writes = inquiry.writes();
    auto write = std::ranges::lower_bound(writes, place_of(step_.front()));
    if (write == writes.end() && write != writes.begin()) --write;
    for (; write != writes.end(); ++write) {
      const WhyAnswer answer = inquiry.ask(*write, client);
      if (was_told(answer.fate)) continue;
      found_.push_back({explain(inquiry, answer, world, language_).answer, answer.responsible});
      return;
    }
  }

  /// A callback that the guess left out, and the registration that it goes back to.
  void add_missed_callback() {
    const Record* heard = latest(EventKind::CallbackStarted, step_.back(), [&](const Event& event) {
      return matches_client(event) && is_only_in_answer(event);
    });
    if (heard == nullptr) return;
    const Event& callback = heard->event;
    if (callback.type == EventType::None) {
      return add(latest(EventKind::EventQueued, *heard,
                        [&](const Event& event) { return event.handle == callback.handle; }),
                 With::Lesson);
    }
    add(latest(EventKind::WatcherStored, *heard, [&](const Event& event) {
      return found_.empty() && event.handle == callback.handle && event.watcher == callback.watcher;
    }));
    add(heard);
  }

  /// Adds the read that gave the value, with the write that it saw or the lag that hid one.
  void add_reading() {
    const bool is_result = question_.about == Topic::Result;
    const Record* read = latest(EventKind::ReplySent, step_.back(), [&](const Event& event) {
      return is_result ? is_steps_call(event)
                       : matches_client(event) && matches_path(event) && event.op == Op::GetData;
    });
    if (read == nullptr || (is_result && read->step != step_.back().step)) return add_events();
    const Event& reply = read->event;
    const auto is_at_that_server = [&](const Event& event) { return event.server == reply.server; };
    const auto shows = [&](const Event& event) {
      const bool lists = reply.op == Op::GetChildren && program_.pool().is_below(event.path, reply.path);
      return is_at_that_server(event) && is_read(reply.op) && (event.path == reply.path || lists);
    };
    const Record* change = latest(EventKind::NodeChanged, *read, shows);
    add(change != nullptr ? change : latest(EventKind::ServerFault, *read, is_at_that_server));
    add(read);
    if (read->step == step_.back().step) return;
    add(latest(EventKind::NotificationReceived, step_.back(),
               [&](const Event& event) { return matches_client(event); }),
        With::Lesson);
  }

  /// The first and the last of the step's events that bear on the question.
  void add_events() {
    const auto bears = [&](const Record& record) { return is_relevant(record.event); };
    const auto first = std::ranges::find_if(step_, bears);
    if (first == step_.end()) return;
    const Record& last = *std::find_if(step_.rbegin(), step_.rend(), bears);
    const Topic topic = question_.about;
    const bool teaches = topic == Topic::Watches || topic == Topic::ServerWatches || topic == Topic::Time ||
                         topic == Topic::First || last.event.reason == Reason::CatchUp;
    if (&*first != &last) add(&*first);
    add(&last, teaches ? With::Lesson : With::Nothing);
  }

  enum class With : std::uint8_t { Nothing, Lesson };

  void add(const Record* record, With with = With::Nothing) {
    if (record == nullptr) return;
    const Caption told = caption(record->event, program_, language_);
    Text text = told.sentence;
    if (with == With::Lesson)
      text = message(language_, "course.sentences", {{"a", text}, {"b", told.lesson}});
    if (std::ranges::count(found_, text, &Objection::text) == 0) found_.push_back({text, place_of(*record)});
  }

  /// The last record of that kind that fits, between the start-up and `until`.
  template <class Test>
  [[nodiscard]] const Record* latest(EventKind kind, const Record& until, Test fits) const {
    const auto records = history_.records();
    for (std::size_t at = place_of(until); at > 0 && records[at].step >= 0; --at) {
      if (records[at].event.kind == kind && fits(records[at].event)) return &records[at];
    }
    return nullptr;
  }

  [[nodiscard]] bool is_catching_up() const { return program_.scenario().steps.back().op == Op::Reconnect; }
  [[nodiscard]] bool matches_client(const Event& event) const {
    return question_.client.empty() || (event.client && program_.name(event.client) == question_.client);
  }
  [[nodiscard]] bool matches_path(const Event& event) const {
    return question_.path.empty() || (event.path && program_.pool()[event.path] == question_.path);
  }
  /// Whether the event is about the step's own call, whose reply reached the caller.
  [[nodiscard]] bool is_steps_call(const Event& event) const {
    const Step& step = program_.scenario().steps.back();
    return !step.lose_reply && event.op == step.op && program_.name(event.client) == step.client;
  }

  [[nodiscard]] bool is_relevant(const Event& event) const {
    const auto is = [&](auto... kinds) { return ((event.kind == kinds) || ...); };
    const bool found_nobody = is(EventKind::WatchersLookedUp) && event.count() == 0;
    if (!matches_client(event) || !matches_path(event)) return false;
    switch (question_.about) {  // clang-format off
      case Topic::Hears:
      case Topic::Who: return is(EventKind::NotificationReceived) || (is(EventKind::EventQueued) && !is_catching_up());
      case Topic::Result:
      case Topic::LastRead: return is(EventKind::CallFinished);
      case Topic::Data: return is(EventKind::NodeChanged);
      case Topic::ServerWatches:
      case Topic::Watches: return is(EventKind::WatchAdded, EventKind::WatchRemoved) || (is(EventKind::CallMade) && event.op == Op::RemoveWatches);
      case Topic::Notifications: return is(EventKind::WatchersLookedUp, EventKind::EventQueued);
      case Topic::CallbacksRun: return is(EventKind::EventQueued) || found_nobody;
      case Topic::Requests: return is(EventKind::CallMade);
      case Topic::First: return contains(guess_, event_option(event, program_.pool())) || is_only_in_answer(event);
      default: return is(EventKind::CallbackStarted);
    }  // clang-format on
  }

  [[nodiscard]] bool is_only_in_answer(const Event& event) const {
    if (question_.about != Topic::Who) return contains(only_in_answer_, event_option(event, program_.pool()));
    if (event.async) return false;
    return contains(only_in_answer_,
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
  Names only_in_guess_;   // in the guess, but not in the run
  Names only_in_answer_;  // in the run, but not in the guess
  std::vector<Objection> found_;
};

}  // namespace

std::vector<Objection> why_not(const Quiz& quiz, std::size_t option, Language language) {
  if (option == quiz.answer()) return {};
  if (quiz.question().about == Topic::Often) return {against_frequency(quiz, option, language)};
  return Rebuttal{quiz, option, language}.objections();
}

}  // namespace zksim
