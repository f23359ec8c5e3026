#include "tests/conformance/simulation.h"

#include <fmt/format.h>

#include "sim/play/outcomes.h"
#include "sim/play/player.h"
#include "tests/conformance/playable.h"

namespace zksim::conformance {
namespace {

constexpr Millis kMostMinutes = 10;
constexpr Limits kLimits{.actions = 2'000'000, .unsettled_actions = 1'000'000};

}  // namespace

Simulation simulate(const Scenario& scenario) {
  Simulation simulation{.obstacle = why_unplayable(scenario)};
  if (simulation.obstacle) return simulation;

  const Program program{scenario};
  OutcomeRecorder recorder{
      program, OutcomeRecorder::Steps::TopLevel,
      [&](const Step&, std::int32_t, Outcome outcome) { simulation.outcomes.push_back(std::move(outcome)); }};
  Sink sink{&recorder};
  Player player{program, kLimits};
  const Ending ending = player.play(sink);
  simulation.time = player.state().world.now;
  if (ending.kind != Ending::Kind::Finished) {
    simulation.obstacle = {scenario.source, ending.place, ending.message};
  } else if (simulation.time > kMostMinutes * 60'000) {
    simulation.obstacle = {scenario.source, {}, fmt::format("it would take over {} minutes", kMostMinutes)};
  }
  return simulation;
}

}  // namespace zksim::conformance
