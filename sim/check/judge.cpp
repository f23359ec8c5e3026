#include "sim/check/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "sim/check/guarantees.h"
#include "sim/check/properties.h"
#include "sim/model/world.h"
#include "sim/platform/text.h"
#include "sim/play/outcomes.h"

namespace zksim {
namespace {

constexpr std::size_t kListedExpectations = 100;

/// "step 3 (bob setData /config)"
std::string step_name(std::size_t number, const Step& step, std::int32_t iteration) {
  std::string words = step.client.empty() ? "" : step.client + " ";
  words += word(step.op);
  if (!step.path.empty() || !step.server.empty()) words += " " + shortened(step.path + step.server, 60);
  const std::string turn = iteration > 0 ? fmt::format(", turn {}", iteration) : "";
  return printable(fmt::format("step {}{} ({})", number, turn, words));
}

Failure as_failure(const Violation& violation, bool numbered) {
  return {.kind = Failure::Kind::Guarantee,
          .place = violation.place,
          .message = describe(violation),
          .time = violation.time,
          .event = numbered ? std::optional{violation.event} : std::nullopt,
          .guarantee = violation.guarantee};
}

}  // namespace

class Judge::Checks : Observer {
 public:
  Checks(const Program& program, const History* history)
      : program_{program},
        history_{history},
        guarantees_{program,
                    history != nullptr ? GuaranteeChecker::Hears::All : GuaranteeChecker::Hears::Needed},
        outcomes_{program, OutcomeRecorder::Steps::Expecting,
                  [this](const Step& step, std::int32_t iteration, const Outcome& actual) {
                    check(step, iteration, actual);
                  }} {}

  [[nodiscard]] std::vector<Observer*> observers() { return {this, &guarantees_, &outcomes_}; }

  /// Between two actions. False once a property's check has turned out to be faulty.
  bool look(const State& state) {
    if (faulty_check_) return false;
    try {
      const std::size_t known = properties_.failures().size();
      properties_.look(state);
      now_ = state.world.now;
      for (const auto& broken : std::span{properties_.failures()}.subspan(known)) {
        found_.failures.push_back(
            here(Failure::Kind::Property, broken.property->place, printable(broken.message)));
      }
    } catch (const PlayError& error) {
      faulty_check_ = {error.limit ? Ending::Kind::Limit : Ending::Kind::BadInput, error.place, error.what()};
    }
    return !faulty_check_;
  }

  [[nodiscard]] Judgement judgement(const std::optional<Ending>& ending) const {
    Judgement judgement = found_;
    judgement.ending = faulty_check_.value_or(ending.value_or(Ending{}));
    for (const Property& property : program_.scenario().properties) {
      judgement.properties += property.quantifier == Quantifier::Sometimes ? 0 : 1;
    }
    for (const Violation& violation : violations())
      judgement.failures.push_back(as_failure(violation, history_ != nullptr));
    std::stable_sort(judgement.failures.begin(), judgement.failures.end(),
                     [](const Failure& a, const Failure& b) {
                       return std::pair{a.time, a.event} < std::pair{b.time, b.event};
                     });
    if (judgement.ending.kind == Ending::Kind::Deadlock) {
      judgement.failures.push_back(here(Failure::Kind::Deadlock, ending->place, printable(ending->message)));
    }
    return judgement;
  }

 private:
  [[nodiscard]] EventKinds interests() const override {
    return event_kinds({EventKind::StepStarted, EventKind::Settled});
  }

  void on(const Event& event, const World& world) override {
    now_ = world.now;
    const auto& steps = program_.scenario().steps;
    const bool next_starts = event.kind == EventKind::StepStarted && started_ < steps.size() &&
                             program_.step(event) == &steps[started_];
    if (next_starts) ++started_;
  }

  [[nodiscard]] std::vector<Violation> violations() const {
    const bool numbered = history_ != nullptr || guarantees_.violations().empty();
    return numbered ? guarantees_.violations() : broken_guarantees(program_);
  }

  [[nodiscard]] Failure here(Failure::Kind kind, Place place, std::string message) const {
    Failure failure{.kind = kind, .place = place, .message = std::move(message), .time = now_};
    if (history_ != nullptr && !history_->records().empty()) {
      failure.event = history_->records().size() - 1;
      failure.time = history_->records().back().time;
    }
    return failure;
  }

  void check(const Step& step, std::int32_t iteration, const Outcome& actual) {
    const Expectation& expected = *step.expect;
    for_each_field([&](OutcomeKey, const auto& field) { found_.expectations += field ? 1 : 0; },
                   expected.outcome);
    if (holds(expected.outcome, actual)) return;
    // In a repeat, only the first turn that fails is told.
    if (found_.failures.size() >= kListedExpectations || !failed_.insert(&step).second) {
      ++found_.unlisted;
      return;
    }
    for (Mismatch& mismatch : mismatches(expected.outcome, actual)) {
      const std::string_view key = word(mismatch.key);
      Failure failure =
          here(Failure::Kind::Expectation, expected.place(mismatch.key).value_or(step.place),
               fmt::format("{}: \"{}\" is not as expected", step_name(started_, step, iteration), key));
      if (mismatch.actual.empty() && actual.code)
        failure.message += fmt::format(", as the call gave {}", word(*actual.code));
      failure.mismatch = std::move(mismatch);
      found_.failures.push_back(std::move(failure));
    }
  }

  const Program& program_;
  const History* history_;
  GuaranteeChecker guarantees_;
  OutcomeRecorder outcomes_;
  PropertyMonitor properties_{program_};
  std::optional<Ending> faulty_check_;
  Judgement found_;
  std::set<const Step*> failed_;
  std::size_t started_ = 0;  // top-level steps
  Millis now_ = 0;
};

Judge::Judge(History& history)
    : history_{history}, checks_{std::make_unique<Checks>(history.program(), &history)} {
  for (Observer* observer : checks_->observers()) history.observe(*observer);
}

Judge::~Judge() = default;

bool Judge::play(std::uint64_t actions) {
  if (history_.program().scenario().properties.empty()) return history_.play(actions);
  for (; actions > 0 && !history_.ending(); --actions) {
    history_.play(1);
    checks_->look(history_.state());
  }
  return !history_.ending();
}

Judgement Judge::judgement() const { return checks_->judgement(history_.ending()); }

Judgement verify(const Program& program, Limits limits) {
  Judge::Checks checks{program, nullptr};
  Sink sink;
  for (Observer* observer : checks.observers()) sink.add(*observer);
  Player player{program, limits};
  if (program.scenario().properties.empty()) return checks.judgement(player.play(sink));
  while (player.advance(sink) && checks.look(player.state())) {
  }
  return checks.judgement(player.ending());
}

std::string describe(const Failure& failure) {
  if (!failure.mismatch) return failure.message;
  const auto& [key, expected, actual, excerpt] = *failure.mismatch;
  return fmt::format("{}\n  expected: {}\n  actual:   {}{}", failure.message, expected,
                     actual.empty() ? "(none)" : actual,
                     excerpt ? "\n  (of these long values, only what differs is shown)" : "");
}

}  // namespace zksim
