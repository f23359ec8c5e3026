#include "tests/conformance/compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/platform/text.h"
#include "sim/scenario/writer.h"
#include "tests/conformance/playable.h"
#include "tests/conformance/simulation.h"
#include "tests/generate/shrink.h"

namespace zksim::conformance {
namespace {

using Kind = Comparison::Kind;

Comparison not_played(const Scenario& scenario, Place place, std::string reason) {
  return {.kind = Kind::NotPlayed, .problem = {scenario.source, place, std::move(reason)}};
}

Comparison judge(const Simulation& simulation, const Recording& recording) {
  if (recording.kind != Recording::Kind::Played) return not_played(recording.scenario, {}, recording.reason);
  for (std::size_t step = 0; step < simulation.outcomes.size(); ++step) {
    const Outcome& real = recording.scenario.steps[step].expect->outcome;
    const Outcome& ours = simulation.outcomes[step];
    std::vector<Mismatch> found = mismatches(real, ours);
    // An expectation cannot say that a call is still without its result.
    if (ours.code && !real.code) found.push_back({OutcomeKey::Code, "", json_string(word(*ours.code))});
    if (found.empty()) continue;
    return {.kind = Kind::Different,
            .recording = recording.scenario,
            .step = step,
            .mismatches = std::move(found)};
  }
  return {};
}

/// What is known after one more play.
void add_replay(Comparison& known, Comparison replay) {
  if (known.kind == Kind::SameOnReplay || replay.kind == Kind::NotPlayed) return;
  if (replay.kind == Kind::Same) {
    known.kind = Kind::SameOnReplay;
  } else if (known.kind == Kind::NotPlayed) {
    known = std::move(replay);
  } else {
    known.plays_vary = known.plays_vary || describe_difference(known) != describe_difference(replay);
  }
}

std::vector<Scenario> chosen(const std::vector<Scenario>& scenarios,
                             const std::vector<std::size_t>& indexes) {
  std::vector<Scenario> list;
  list.reserve(indexes.size());
  for (const std::size_t index : indexes) list.push_back(scenarios[index]);
  return list;
}

std::string side(const std::string& json) { return json.empty() ? "no such result" : shortened(json, 600); }

/// Looks for a smaller scenario that differs, and keeps the latest that it found.
struct DifferenceSearch {
  const RealPlayer& real;
  std::size_t width;
  Millis time_allowed;  // dropping a `reconnect` can leave a call to wait for minutes
  Comparison best;

  std::optional<Scenario> among(const std::vector<Scenario>& candidates) {
    for (auto next = candidates.begin(); next != candidates.end();) {
      std::vector<Scenario> batch;
      for (; next != candidates.end() && batch.size() < width; ++next) {
        if (simulate(*next).time <= time_allowed) batch.push_back(*next);
      }
      if (take_first_confirmed(batch)) return start();
    }
    return std::nullopt;
  }

  bool take_first_confirmed(const std::vector<Scenario>& batch) {
    const std::vector<Comparison> glances = compare(batch, real, 0);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (glances[i].kind != Kind::Different) continue;
      Comparison confirmed = compare({batch[i]}, real).front();
      if (confirmed.kind != Kind::Different || confirmed.plays_vary != best.plays_vary) continue;
      best = std::move(confirmed);
      return true;
    }
    return false;
  }

  /// The best scenario so far, up to its difference.
  Scenario start() {
    best.recording.steps.resize(best.step + 1);
    Scenario scenario = best.recording;
    fit(scenario, scenario.release);
    return scenario;
  }
};

}  // namespace

std::vector<Comparison> compare(const std::vector<Scenario>& scenarios, const RealPlayer& real,
                                std::size_t replays) {
  std::vector<Comparison> comparisons(scenarios.size());
  std::vector<Simulation> simulations;
  std::vector<std::size_t> playable;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    const Simulation& simulation = simulations.emplace_back(simulate(scenarios[i]));
    if (simulation.obstacle) {
      comparisons[i] = {.kind = Kind::NotPlayed, .problem = *simulation.obstacle};
    } else {
      playable.push_back(i);
    }
  }

  std::vector<std::size_t> again;
  const std::vector<Recording> first_plays = real(chosen(scenarios, playable));
  for (std::size_t play = 0; play < playable.size(); ++play) {
    const std::size_t i = playable[play];
    comparisons[i] = judge(simulations[i], first_plays[play]);
    const bool settled =
        comparisons[i].kind == Kind::Same || first_plays[play].kind == Recording::Kind::Unplayable;
    if (!settled) again.insert(again.end(), replays, i);
  }

  const std::vector<Recording> later_plays = real(chosen(scenarios, again));
  for (std::size_t play = 0; play < again.size(); ++play) {
    add_replay(comparisons[again[play]], judge(simulations[again[play]], later_plays[play]));
  }
  return comparisons;
}

Comparison shrink_difference(const Comparison& found, const RealPlayer& real, std::size_t width) {
  constexpr Millis kSlack = 10'000;
  DifferenceSearch search{.real = real, .width = width, .time_allowed = 0, .best = found};
  const Scenario start = search.start();
  search.time_allowed = simulate(start).time + kSlack;
  std::ignore = shrink_by_search(start, [&](const auto& candidates) { return search.among(candidates); });
  return search.best;
}

std::string describe_difference(const Comparison& comparison) {
  Step step = comparison.recording.steps[comparison.step];
  step.expect.reset();
  step.say.clear();
  std::string text = fmt::format("  step {}: {}\n", comparison.step + 1, side(step_json(step)));
  for (const Mismatch& mismatch : comparison.mismatches) {
    text += fmt::format("  {}{}\n    ZooKeeper: {}\n    zksim:     {}\n", word(mismatch.key),
                        mismatch.excerpt ? " (only what differs)" : "", side(mismatch.expected),
                        side(mismatch.actual));
  }
  return text;
}

}  // namespace zksim::conformance
