#include "sim/check/update.h"

#include <fmt/format.h>

#include <map>
#include <memory>

#include "sim/check/expectations.h"
#include "sim/platform/file.h"
#include "sim/play/outcomes.h"
#include "sim/scenario/json_editor.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"

namespace zksim {
namespace {

// The state grows with each step, so writing it on every step would make the file quadratic in size.
constexpr std::size_t kSmallStateBytes = 2'000;
constexpr std::size_t kFewClients = 100;

/// What each step should expect; nothing where no one expectation fits all of a repeat's turns.
using Revisions = std::map<const Step*, std::optional<Outcome>>;

bool expects_nothing(const Step& step) { return !step.expect || step.expect->outcome == Outcome{}; }

/// A placeholder for top-level steps that expect nothing, so that their outcomes are recorded too.
const auto kUnwritten = std::make_shared<const Expectation>(Expectation{{.callbacks = ByName<Callbacks>{}}});

/// Plays a scenario to find its Revisions.
class Reviser {
 public:
  explicit Reviser(Scenario scenario) : scenario_{std::make_shared<Scenario>(std::move(scenario))} {
    for (Step& step : scenario_->steps) {
      if (expects_nothing(step)) step.expect = kUnwritten;
    }
  }

  [[nodiscard]] const std::vector<Step>& steps() const { return scenario_->steps; }

  [[nodiscard]] Revisions play(Limits limits) {
    const Program program{scenario_};
    Player player{program, limits};
    const auto take = [&](const Step& step, std::int32_t /*iteration*/, Outcome actual) {
      step.expect == kUnwritten ? fill(step, std::move(actual), program, player.state().world)
                                : revise(step, actual);
    };
    OutcomeRecorder recorder{program, OutcomeRecorder::Steps::Expecting, take};
    Sink sink{&recorder};
    return player.play(sink).kind == Ending::Kind::Finished ? std::move(revisions_) : Revisions{};
  }

 private:
  void fill(const Step& step, Outcome actual, const Program& program, const World& world) {
    const bool is_last = &step == &steps().back();
    state_is_small_ = state_is_small_ && world.clients.size() <= kFewClients;
    if (state_is_small_ || is_last) {
      Outcome whole = expectation_from(outcome_of(program, world, step, OutcomeKeys::all()));
      state_is_small_ = outcome_json(whole).size() <= kSmallStateBytes;
      whole.callbacks = actual.callbacks;
      if (state_is_small_ || is_last) actual = std::move(whole);
    }
    count_bytes(actual);
    revisions_[&step] = std::move(actual);
  }

  void revise(const Step& step, const Outcome& actual) {
    if (expects_nothing(step)) return;
    const auto [entry, first_turn] = revisions_.try_emplace(&step);
    if (first_turn) count_bytes(entry->second.emplace(revised(step.expect->outcome, actual)));
    if (entry->second && !holds(*entry->second, actual)) entry->second.reset();
  }

  /// Stops early where a file would come out too large to be read again.
  void count_bytes(const Outcome& outcome) {
    if ((bytes_ += outcome_json(outcome).size()) <= kMaxFileBytes) return;
    throw BadInput{fmt::format("not written, as its expectations would pass the limit of {} MiB for a file",
                               kMaxFileBytes >> 20U)};
  }

  std::shared_ptr<Scenario> scenario_;
  Revisions revisions_;
  bool state_is_small_ = true;
  std::size_t bytes_ = 0;
};

/// Writes the revisions into the text, and returns how many steps it changed.
std::size_t edit(JsonEditor& editor, Json list, const std::vector<Step>& steps, const Revisions& revisions) {
  std::size_t changed = 0;
  auto step = steps.begin();
  for (const Json json : list.items()) {
    if (step->op == Op::Repeat) changed += edit(editor, *json.find("steps"), step->steps, revisions);
    const auto found = revisions.find(&*step);
    const Outcome before = step->expect && step->expect != kUnwritten ? step->expect->outcome : Outcome{};
    ++step;
    if (found == revisions.end() || !found->second || *found->second == before) continue;
    if (const auto expect = json.find("expect")) {
      editor.change(*expect, outcome_json(before), outcome_json(*found->second));
    } else {
      editor.add(json, "\"expect\": " + outcome_json(*found->second));
    }
    ++changed;
  }
  return changed;
}

}  // namespace

Update update_expectations(const Source& source, Limits limits) {
  Reviser reviser{read_scenario(source)};
  const Revisions revisions = reviser.play(limits);
  Mistakes none{source.name, source.text};
  const Document document{source.text, none};
  JsonEditor editor{source.text};
  const std::size_t steps = edit(editor, *document.root().find("steps"), reviser.steps(), revisions);
  return {editor.result(), steps};
}

}  // namespace zksim
