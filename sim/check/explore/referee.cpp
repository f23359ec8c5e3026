#include "sim/check/explore/referee.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/check/judge.h"
#include "sim/platform/text.h"
#include "sim/program/conversation.h"

namespace zksim::search {

Referee::Referee(const Program& program, const Survey& survey)
    : program_{program},
      survey_{survey},
      properties_{program},
      timed_{program, OutcomeRecorder::Steps::Expecting,
             [this](const Step& step, std::int32_t /*iteration*/, const Outcome& actual) {
               check(step, actual);
             }} {
  const std::vector<Property>& properties = program.scenario().properties;
  for (std::size_t i = 0; i < properties.size(); ++i) {
    if (properties[i].quantifier == Quantifier::Sometimes) wanted_.push_back(i);
  }
}

EventKinds Referee::interests() const {
  using enum EventKind;
  return event_kinds({StepStarted, Settled, CallbackQueued, CallbackStarted, Published, ChangeOrdered,
                      ConnectionLost, ConnectionClosed}) |
         timed_.interests();
}

bool Referee::is_worth_keeping(const Event& event) const {
  const StepFacts& facts = survey_.steps[step_];
  if (event.kind == EventKind::StepStarted) return branch_->heard.empty() || program_.step(event)->expect;
  return event.kind == EventKind::Settled || facts.counters ||
         (facts.callbacks && event.kind == EventKind::CallbackStarted);
}

// Outside a race the branch's state is not the one in play, so there any watcher of a script may.
bool Referee::reacts(ClientId client, const Callback& callback) const {
  if (const Reaction* reaction = program_.reaction(callback.watcher))
    return !reaction->on[Reaction::trigger(callback.type, callback.state)].empty();
  if (!survey_.scripted || (callback.watcher == kDefaultWatcher && !survey_.registers)) return false;
  if (callback.watcher == kDefaultWatcher || branch_->heard.empty()) return true;
  const Process& process = branch_->state.processes[client];
  return is_scripts(process, callback) && !is_latched(process, callback.watcher);
}

// For the callback that has just been queued. Those of an earlier event of its batch may have run already.
bool Referee::is_open_order(const Handle& handle) const {
  const Fifo<Callback>& queue = handle.event_thread.waiting_events;
  if (!queue.back().any_order || !reacts(handle.client, queue.back())) return false;
  for (std::size_t place = queue.size() - 1; queue[place].any_order; --place) {
    if (place == 0 || reacts(handle.client, queue[place - 1])) return true;
  }
  return false;
}

void Referee::take_over(const Referee& other) {
  std::erase_if(wanted_, [&](std::size_t i) {
    return !std::binary_search(other.wanted_.begin(), other.wanted_.end(), i);
  });
}

void Referee::on(const Event& event, const World& world) {
  using enum EventKind;
  if (event.kind == CallbackQueued) {
    saw_open_order_ = saw_open_order_ || is_open_order(world.handles[event.handle]);
    return;
  }
  if (event.kind == ConnectionLost || event.kind == ConnectionClosed) {
    saw_large_packet_ = saw_large_packet_ || event.reason == Reason::TooLarge;
    return;
  }
  changed_ = changed_ || event.kind == Published || event.kind == ChangeOrdered || event.kind == Settled;
  if (event.kind == Published || event.kind == ChangeOrdered) return;
  const bool begins =
      event.kind == StepStarted && !program_[StepId::at(static_cast<std::size_t>(event.amount))].parent;
  if (begins) {
    step_ = static_cast<std::size_t>(program_.step(event) - program_.scenario().steps.data());
    changed_ = true;
  }
  if (branch_->heard.empty() && !(begins && survey_.steps[step_].explored)) return timed_.on(event, world);
  if (is_worth_keeping(event)) branch_->heard.push_back(event);
  if (event.kind == Settled) settle_explored(world);
}

// A recorder cannot be copied with a branch, so a new one hears the step again when it settles.
void Referee::hear_again(OutcomeRecorder::Steps steps, const World& world, const Handler& handler) const {
  bool is_last = false;
  OutcomeRecorder recorder{program_, steps,
                           [&](const Step& step, std::int32_t /*iteration*/, Outcome outcome) {
                             if (is_last) handler(step, std::move(outcome));
                           }};
  for (const Event& event : branch_->heard) {
    is_last = &event == &branch_->heard.back();
    recorder.on(event, world);
  }
}

void Referee::settle_explored(const World& world) {
  hear_again(OutcomeRecorder::Steps::Expecting, world,
             [&](const Step& step, const Outcome& actual) { check(step, actual); });
  if (branch_->heard.back().version == 0) return;  // a repeat goes on
  hear_again(OutcomeRecorder::Steps::TopLevel, world, [&](const Step& /*step*/, Outcome outcome) {
    if (!survey_.steps[step_].callbacks) outcome.callbacks.reset();
    if (!survey_.steps[step_].counters) outcome.counters.reset();
    if (!survey_.sees_last_read) outcome.last_read.reset();
    outcome.stat.reset();
    ended_ = {step_,
              {.outcome = std::move(outcome), .published = published_values(program_, branch_->state)}};
  });
  branch_->heard.clear();
}

void Referee::check(const Step& step, const Outcome& actual) {
  const Expectation& expected = *step.expect;
  if (branch_->failure || holds(expected.outcome, actual)) return;
  std::string message;
  Place first = step.place;
  for (Mismatch& mismatch : mismatches(expected.outcome, actual)) {
    if (message.empty()) first = expected.place(mismatch.key).value_or(first);
    const std::string headline =
        fmt::format("step {}: \"{}\" is not as expected", step_ + 1, word(mismatch.key));
    message += (message.empty() ? "" : "\n") +
               describe(Failure{.message = headline, .mismatch = std::move(mismatch)});
  }
  fail(*branch_, Counterexample::Kind::Expectation, first, std::move(message));
}

void Referee::look(Branch& branch, const State& state) {
  if (!std::exchange(changed_, false) || program_.scenario().properties.empty()) return;
  std::erase_if(wanted_,
                [&](std::size_t i) { return properties_.applies(i, state) && properties_.holds(i, state); });
  if (branch.failure) return;
  if (const Property* broken = properties_.broken(state)) {
    fail(branch, Counterexample::Kind::Property, broken->place,
         printable(properties_.complaint(*broken, state)));
  }
}

void Referee::fail(Branch& branch, Counterexample::Kind kind, Place place, std::string message) {
  if (branch.failure) return;
  branch.failure = std::make_shared<const Counterexample>(Counterexample{.kind = kind,
                                                                         .place = place,
                                                                         .message = std::move(message),
                                                                         .actions = branch.length,
                                                                         .faults = branch.faults,
                                                                         .played = branch.played});
}

void Referee::end(Branch& branch, const Ending& ending) {
  branch.over = true;
  if (ending.kind == Ending::Kind::Finished) return;
  if (ending.kind == Ending::Kind::Limit) {
    branch.limit = printable(ending.message);
    return;
  }
  fail(
      branch,
      ending.kind == Ending::Kind::Deadlock ? Counterexample::Kind::Deadlock : Counterexample::Kind::BadInput,
      ending.place, printable(ending.message));
}

void Referee::end_unsettled(Branch& branch, Counterexample::Kind kind) const {
  const std::string_view why = kind == Counterexample::Kind::Deadlock
                                   ? "deadlock: step {} has not settled, and nothing more can happen{}"
                                   : "livelock: step {} goes round and round, and can never settle{}";
  branch.over = true;
  fail(branch, kind, program_.scenario().steps[branch.step()].place,
       printable(fmt::format(fmt::runtime(why), branch.step() + 1, describe_waits(program_, branch.state))));
}

std::optional<Counterexample> Referee::never_so() const {
  if (wanted_.empty()) return std::nullopt;
  const Property& property = program_.scenario().properties[wanted_.front()];
  return Counterexample{
      .kind = Counterexample::Kind::NeverSo,
      .place = property.place,
      .message = printable(fmt::format("sometimes \"{}\" is true in no run", property.name.begin()->second))};
}

}  // namespace zksim::search
