// The reductions are held against the plain search, and the search against the player.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "sim/check/explore.h"
#include "sim/check/explore/results.h"
#include "sim/check/guarantees.h"
#include "sim/check/judge.h"
#include "sim/play/outcomes.h"
#include "sim/program/process.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"
#include "tests/catch.h"
#include "tests/check/small_race.h"

namespace zksim {
namespace {

// Which of two watchers of one name is "#2" depends on when the first was forgotten.
std::string plain_text_of(const RaceOutcome& outcome) {
  std::string text = search::text_of(outcome);
  for (std::size_t at = text.find('#'); at != std::string::npos; at = text.find('#')) text.erase(at, 2);
  return text;
}

std::set<std::string> outcomes_of(const HowOften& found) {
  std::set<std::string> all;
  for (const RaceOutcomes& race : found.exploration.races) {
    for (const RaceOutcome& outcome : race.outcomes) all.insert(plain_text_of(outcome));
  }
  return all;
}

/// How the last step of a run ends, with the keys of `like`.
std::string played(const Program& program, const Outcome& like) {
  Outcome last;
  OutcomeRecorder recorder{
      program, OutcomeRecorder::Steps::TopLevel,
      [&](const Step& /*step*/, std::int32_t /*iteration*/, Outcome outcome) { last = std::move(outcome); }};
  Sink sink{&recorder};
  Player player{program};
  const Ending ending = player.play(sink);
  if (!like.callbacks) last.callbacks.reset();
  if (!like.counters) last.counters.reset();
  if (!like.last_read) last.last_read.reset();
  return ending.message +
         plain_text_of({.outcome = last, .published = published_values(program, player.state())});
}

Program read_back(const Witness& run) { return Program{parse_scenario(scenario_json(*run))}; }

void check_witnesses(const HowOften& found) {
  for (const RaceOutcome& outcome : found.exploration.races.at(0).outcomes) {
    if (!outcome.run) continue;
    INFO(scenario_json(*outcome.run));
    CHECK(played(read_back(outcome.run), outcome.outcome) == plain_text_of(outcome));
    CHECK(broken_guarantees(read_back(outcome.run)).empty());
  }
  if (found.holds) CHECK(verify(read_back(found.holds)).holds());
  if (found.fails) CHECK(!verify(read_back(found.fails), {.unsettled_actions = 10'000}).holds());
}

/// False if the race is too large for the plain search.
bool check_race(std::uint64_t seed, std::uint64_t max_states, Logic logic) {
  const SmallRace race{seed, 0, logic};
  INFO("seed " << seed << ", faults " << race.options.faults << "\n" << race.json);
  const auto scenario = std::make_shared<const Scenario>(parse_scenario(race.json));
  ExploreOptions plain_options = race.options;
  plain_options.max_states = max_states;
  plain_options.partial_order = plain_options.symmetry = plain_options.merge_histories = false;
  const HowOften plain = how_often(scenario, plain_options);
  if (!plain.exploration.limit.empty() || plain.exploration.races.empty() || plain.exploration.races[0].more)
    return false;

  const HowOften reduced = how_often(scenario, race.options);
  const std::set<std::string> outcomes = outcomes_of(reduced);
  const std::set<std::string> all = outcomes_of(plain);
  Names differing;
  std::set_symmetric_difference(outcomes.begin(), outcomes.end(), all.begin(), all.end(),
                                std::back_inserter(differing));
  CAPTURE(differing);
  CHECK(differing.empty());
  CHECK(reduced.frequency == plain.frequency);
  CHECK(explore(scenario, race.options).verdict == plain.exploration.verdict);
  check_witnesses(reduced);

  constexpr std::uint64_t kTimings = 8;
  for (std::uint64_t timing = 0; timing < kTimings; ++timing) {
    const SmallRace timed{seed, seed * kTimings + timing, logic};
    const std::string outcome =
        played(Program{parse_scenario(timed.json)}, plain.exploration.races[0].outcomes[0].outcome);
    INFO(timed.json << "\n" << outcome);
    // A run that cannot end has no outcome; the search must then have found something wrong too.
    CHECK((outcomes.contains(outcome) || (outcome.starts_with("deadlock") && reduced.fails)));
  }
  return true;
}

void check_races(std::uint64_t count, std::uint64_t max_states, Logic logic) {
  std::uint64_t seed = 0;
  for (std::uint64_t done = 0; done < count; ++seed) done += check_race(seed, max_states, logic) ? 1 : 0;
  INFO(seed - count << " were too large");
  CHECK(seed < 3 * count);
  if (count > 1'000) WARN(seed - count << " were too large for the plain search, and replaced");
}

TEST_CASE("reductions lose no outcome or verdict, and every timed run ends in an explored outcome") {
  check_races(25, 1'000, GENERATE(Logic::Steps, Logic::Script));
}

TEST_CASE("the same on 2,000 races", "[.soundness]") { check_races(2'000, 5'000, Logic::Steps); }
TEST_CASE("the same on 2,000 races of scripts", "[.soundness]") { check_races(2'000, 5'000, Logic::Script); }

}  // namespace
}  // namespace zksim
