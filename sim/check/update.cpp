#include "sim/check/update.h"

#include <algorithm>
#include <map>

#include "sim/check/expectations.h"
#include "sim/play/outcomes.h"
#include "sim/scenario/json_editor.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"

namespace zksim {
namespace {

/// What each step should expect; nothing where no one expectation fits all of a repeat's turns.
using Revisions = std::map<const Step*, std::optional<Outcome>>;

bool expects_nothing(const Step& step) { return !step.expect || step.expect->outcome == Outcome{}; }

Revisions revisions(const Program& program, Limits limits) {
  Revisions all;
  const auto fill = [&](const Step& step, std::int32_t /*iteration*/, Outcome actual) {
    if (expects_nothing(step)) all[&step] = expectation_from(std::move(actual));
  };
  const auto revise = [&](const Step& step, std::int32_t /*iteration*/, const Outcome& actual) {
    if (expects_nothing(step)) return;
    const auto [entry, first_turn] = all.try_emplace(&step);
    if (first_turn) entry->second = revised(step.expect->outcome, actual);
    if (entry->second && !holds(*entry->second, actual)) entry->second.reset();
  };
  OutcomeRecorder top_level{program, OutcomeRecorder::Steps::TopLevel, fill};
  OutcomeRecorder expecting{program, OutcomeRecorder::Steps::Expecting, revise};
  Sink sink;
  const auto& steps = program.scenario().steps;
  if (std::any_of(steps.begin(), steps.end(), expects_nothing)) sink.add(top_level);
  sink.add(expecting);
  return Player{program, limits}.play(sink).kind == Ending::Kind::Finished ? std::move(all) : Revisions{};
}

/// Returns how many steps it changed.
std::size_t edit(JsonEditor& editor, Json list, const std::vector<Step>& steps, const Revisions& revisions) {
  std::size_t changed = 0;
  auto step = steps.begin();
  for (const Json json : list.items()) {
    if (step->op == Op::Repeat) changed += edit(editor, *json.find("steps"), step->steps, revisions);
    const auto found = revisions.find(&*step);
    const Outcome before = step->expect ? step->expect->outcome : Outcome{};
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
  const Program program{read_scenario(source)};
  Mistakes none{source.name, source.text};
  const Document document{source.text, none};
  JsonEditor editor{source.text};
  const std::size_t steps =
      edit(editor, *document.root().find("steps"), program.scenario().steps, revisions(program, limits));
  return {editor.result(), steps};
}

}  // namespace zksim
