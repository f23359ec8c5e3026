#include "tests/conformance/record.h"

#include <algorithm>
#include <utility>

namespace zksim::conformance {
namespace {

constexpr std::size_t kPlays = 3;
constexpr std::size_t kLongestDataBytes = 1'000;

bool is_long(const std::string& data) { return data.size() > kLongestDataBytes; }

template <class Value>
bool is_long(const ByName<Value>& values) {
  return std::any_of(values.begin(), values.end(), [](const auto& entry) { return is_long(entry.second); });
}

template <class Field>
void drop_if_long(Field& value) {
  if (value && is_long(*value)) value.reset();
}

Recording agreed(const Recording& one, const Recording& other) {
  if (one.kind != Recording::Kind::Played) return one;
  if (other.kind != Recording::Kind::Played) return other;
  for (std::size_t step = 0; step < one.scenario.steps.size(); ++step) {
    if (one.scenario.steps[step].expect->outcome == other.scenario.steps[step].expect->outcome) continue;
    return {Recording::Kind::Failed, one.scenario, "its plays disagree at step " + std::to_string(step + 1)};
  }
  return one;
}

}  // namespace

Scenario trimmed(Scenario recording) {
  decltype(Outcome::last_read) read_before;
  read_before.emplace();
  for (Step& step : recording.steps) {
    Outcome outcome = step.expect->outcome;
    if (std::exchange(read_before, outcome.last_read) == outcome.last_read) outcome.last_read.reset();
    if (&step != &recording.steps.back()) outcome.tree.reset();
    drop_if_long(outcome.data);
    drop_if_long(outcome.last_read);
    drop_if_long(outcome.tree);
    step.expect = std::make_shared<const Expectation>(Expectation{.outcome = std::move(outcome)});
  }
  return recording;
}

std::vector<Recording> record(const std::vector<Scenario>& scenarios, const RealPlayer& real) {
  std::vector<Scenario> copies;
  for (std::size_t play = 0; play < kPlays; ++play)
    copies.insert(copies.end(), scenarios.begin(), scenarios.end());
  std::vector<Recording> plays = real(copies);
  for (std::size_t i = scenarios.size(); i < plays.size(); ++i) {
    Recording& first = plays[i % scenarios.size()];
    first = agreed(first, plays[i]);
  }
  plays.resize(scenarios.size());
  return plays;
}

}  // namespace zksim::conformance
