#include "sim/check/explore/referee.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/check/judge.h"
#include "sim/platform/text.h"

namespace zksim::search {

Counterexample::Kind counterexample_kind(const Ending& ending) {
  if (ending.kind == Ending::Kind::Deadlock) return Counterexample::Kind::Deadlock;
  if (ending.kind == Ending::Kind::Livelock) return Counterexample::Kind::Livelock;
  return ending.kind == Ending::Kind::Assertion ? Counterexample::Kind::Assertion
                                                : Counterexample::Kind::BadInput;
}

Referee::Referee(const Program& program, const Survey& survey)
    : program_{program}, survey_{survey}, properties_{program} {
  const std::vector<Property>& properties = program.scenario().properties;
  for (std::size_t i = 0; i < properties.size(); ++i) {
    if (properties[i].quantifier == Quantifier::Sometimes) wanted_.push_back(i);
  }
}

EventKinds Referee::interests() const {
  using enum EventKind;
  return event_kinds({StepStarted, Settled, CallbackStarted, Published, ChangeOrdered, ConnectionLost,
                      ConnectionClosed}) |
         OutcomeRecorder{program_, OutcomeRecorder::Steps::Expecting, {}}.interests();
}

bool Referee::is_worth_keeping(const Event& event) const {
  const StepFacts& facts = survey_.steps[step_];
  if (event.kind == EventKind::StepStarted) return execution_->heard.empty() || program_.step(event)->expect;
  return event.kind == EventKind::Settled || facts.counters ||
         (facts.callbacks && event.kind == EventKind::CallbackStarted);
}

// A recorder cannot be copied with a execution, so a new one hears again what the step has done so far.
void Referee::resume_by_clock(const State& state) {
  timed_.emplace(program_, OutcomeRecorder::Steps::Expecting,
                 [this](const Step& step, std::int32_t /*iteration*/, const Outcome& actual) {
                   if (!hears_again_) check(step, actual);
                 });
  if (survey_.steps[step_].explored) return;
  hears_again_ = true;
  for (const Event& event : execution_->heard) timed_->on(event, state.world);
  hears_again_ = false;
}

void Referee::hear_by_clock(const Event& event, const World& world) {
  if (!timed_) return;
  timed_->on(event, world);
  if (!timed_->is_recording()) {
    execution_->heard.clear();
  } else if (is_worth_keeping(event)) {
    execution_->heard.push_back(event);
  }
}

void Referee::on(const Event& event, const World& world) {
  using enum EventKind;
  if (event.kind == ConnectionLost || event.kind == ConnectionClosed) {
    if (event.reason != Reason::TooLarge || survey_.knowledge.large_packets) return;
    StartAgain again{survey_.knowledge};
    again.knowledge.large_packets = true;
    throw StartAgain{again};
  }
  changed_ = changed_ || event.kind == Published || event.kind == ChangeOrdered || event.kind == Settled;
  if (event.kind == Published || event.kind == ChangeOrdered) return;
  const bool begins = event.kind == StepStarted && !program_[event.step()].parent;
  if (begins) {
    step_ = static_cast<std::size_t>(program_.step(event) - program_.scenario().steps.data());
    changed_ = true;
  }
  if (!survey_.steps[step_].explored) return hear_by_clock(event, world);
  if (execution_->heard.empty() && !begins) return;  // it belongs to no step
  if (is_worth_keeping(event)) execution_->heard.push_back(event);
  if (event.kind == Settled) settle_explored(world);
}

void Referee::hear_again(OutcomeRecorder::Steps steps, const World& world, const Handler& handler) const {
  bool is_last = false;
  OutcomeRecorder recorder{program_, steps,
                           [&](const Step& step, std::int32_t /*iteration*/, Outcome outcome) {
                             if (is_last) handler(step, std::move(outcome));
                           }};
  for (const Event& event : execution_->heard) {
    is_last = &event == &execution_->heard.back();
    recorder.on(event, world);
  }
}

void Referee::settle_explored(const World& world) {
  hear_again(OutcomeRecorder::Steps::Expecting, world,
             [&](const Step& step, const Outcome& actual) { check(step, actual); });
  if (!execution_->heard.back().is_top_level()) return;  // a repeat goes on
  hear_again(OutcomeRecorder::Steps::TopLevel, world, [&](const Step& /*step*/, Outcome outcome) {
    if (!survey_.steps[step_].callbacks) outcome.callbacks.reset();
    if (!survey_.steps[step_].counters) outcome.counters.reset();
    if (!survey_.sees_last_read) outcome.last_read.reset();
    outcome.stat.reset();
    ended_ = {step_,
              {.outcome = std::move(outcome), .published = published_values(program_, execution_->state)}};
  });
  execution_->heard.clear();
}

// Callbacks that do nothing are left in their usual order, until an expectation puts a line through such a
// set.
void Referee::notice_wanted_order(const Outcome& expected, const Outcome& actual) const {
  if (!expected.callbacks || !actual.callbacks) return;
  for (const auto& [name, sets] : *actual.callbacks) {
    const auto listed = expected.callbacks->find(name);
    const std::uint32_t group = program_.setup().clients[program_.clients(name).first].group;
    if (listed == expected.callbacks->end() || survey_.knowledge.ordered_groups.contains(group)) continue;
    std::set<std::size_t> lines;
    std::size_t place = 0;
    for (const Names& together : listed->second) lines.insert(place += together.size());
    place = 0;
    for (const Names& set : sets) {
      const auto line = lines.upper_bound(std::exchange(place, place + set.size()));
      if (line == lines.end() || *line >= place) continue;
      StartAgain again{survey_.knowledge};
      again.knowledge.ordered_groups.insert(group);
      throw StartAgain{again};
    }
  }
}

void Referee::check(const Step& step, const Outcome& actual) {
  const Expectation& expected = *step.expect;
  notice_wanted_order(expected.outcome, actual);
  if (execution_->failure || holds(expected.outcome, actual)) return;
  std::string message;
  Place first = step.place;
  for (Mismatch& mismatch : mismatches(expected.outcome, actual)) {
    if (message.empty()) first = expected.place(mismatch.key).value_or(first);
    const std::string headline =
        fmt::format("step {}: \"{}\" is not as expected", step_ + 1, word(mismatch.key));
    message += (message.empty() ? "" : "\n") +
               describe(Failure{.message = headline, .mismatch = std::move(mismatch)});
  }
  fail(*execution_, Counterexample::Kind::Expectation, first, std::move(message));
}

void Referee::look(Execution& execution, const State& state) {
  if (!std::exchange(changed_, false) || program_.scenario().properties.empty()) return;
  std::erase_if(wanted_, [&](std::size_t i) {
    return properties_.applies(i, state) && properties_.holds_of_something(i, state);
  });
  if (execution.failure) return;
  if (const Property* broken = properties_.broken(state)) {
    fail(execution, Counterexample::Kind::Property, broken->place,
         printable(properties_.complaint(*broken, state)));
  }
}

void Referee::fail(Execution& execution, Counterexample::Kind kind, Place place, std::string message) {
  if (execution.failure) return;
  execution.failure = std::make_shared<const Counterexample>(Counterexample{.kind = kind,
                                                                            .place = place,
                                                                            .message = std::move(message),
                                                                            .actions = execution.length,
                                                                            .faults = execution.faults,
                                                                            .played = execution.played});
}

void Referee::finish(Execution& execution) {
  execution.over = true;
  for (WaitingThread& thread : waiting_threads(program_, execution.state)) waiting_.insert(std::move(thread));
}

void Referee::end(Execution& execution, const Ending& ending) {
  execution.over = true;
  if (ending.kind == Ending::Kind::Limit) {
    execution.limit = printable(ending.message);
  } else if (ending.off_schedule && execution.left_usual_order) {
    execution.off_schedule = true;
  } else {
    fail(execution, counterexample_kind(ending), ending.place, printable(ending.message));
  }
}

void Referee::end_unsettled(Execution& execution, Counterexample::Kind kind) const {
  const std::string_view why = kind == Counterexample::Kind::Deadlock
                                   ? "deadlock: step {} has not settled, and nothing more can happen{}"
                                   : "livelock: step {} goes round and round, and can never settle{}";
  execution.over = true;
  fail(execution, kind, program_.scenario().steps[execution.step()].place,
       printable(
           fmt::format(fmt::runtime(why), execution.step() + 1, describe_waits(program_, execution.state))));
}

std::optional<Counterexample> Referee::judge_all_runs() const {
  if (const auto flaw = properties_.unknown_name())
    return Counterexample{
        .kind = Counterexample::Kind::BadInput, .place = flaw->property->place, .message = flaw->message};
  if (const auto flaw = properties_.vacuous())
    return Counterexample{
        .kind = Counterexample::Kind::Property, .place = flaw->property->place, .message = flaw->message};
  if (wanted_.empty()) return std::nullopt;
  const Property& property = program_.scenario().properties[wanted_.front()];
  return Counterexample{
      .kind = Counterexample::Kind::NeverSo,
      .place = property.place,
      .message = printable(fmt::format("sometimes \"{}\" is true in no run", property.name.begin()->second))};
}

}  // namespace zksim::search
