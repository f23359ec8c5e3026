// The reductions are held against the plain search, and the search against the player.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "sim/check/explore.h"
#include "sim/check/guarantees.h"
#include "sim/check/judge.h"
#include "sim/play/outcomes.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"
#include "tests/catch.h"
#include "tests/generate/dice.h"

namespace zksim {
namespace {

using Text = const char*;

/// A scenario whose last step is a race that even an unreduced search can usually finish. `timing` changes
/// only its offsets, latencies and seed, and so none of the orders that are possible.
class SmallRace {
 public:
  SmallRace(std::uint64_t seed, std::uint64_t timing) : dice_{seed}, clock_{timing} {
    const std::uint32_t servers = dice_.percent(15) ? 3 : 1;
    grouped_ = dice_.percent(45);
    options.faults = dice_.percent(25) ? 1 : 0;
    options.fault_kinds = Flags<FaultKind>::of(static_cast<FaultKind>(dice_.below(kWords<FaultKind>.size())));
    if (dice_.percent(15)) options.fault_kinds = ExploreOptions{}.fault_kinds;
    options.callbacks = dice_.percent(50);
    json = fmt::format(R"({{"servers": {}, "zookeeper": "{}", "seed": {}, "tree": {{"/a": "v0"}},)", servers,
                       dice_.one_of<Text>({"3.9.5", "3.9.5", "3.8.0"}), timing);
    json += R"("clients": {"a": )" + client(servers, "");
    json += R"(, "b": )" + client(servers, grouped_ ? R"("count": 2, )" : "") + "},\n";
    if (dice_.percent(55)) json += watchers();
    json += R"("steps": [)";
    for (std::uint32_t left = dice_.below(4); left > 0; --left)
      json += by_someone(dice_.percent(70) ? read() : write()) + "},\n";
    json += R"({"op": "race", "steps": [)";
    for (std::uint32_t left = 2 + dice_.below(grouped_ || servers > 1 ? 2 : 3); left > 0; --left) {
      json += racer(servers);
      at_ += clock_.percent(50) ? 0 : clock_.below(clock_.one_of<std::size_t>({4, 12, 3'000, 60'000}));
      json += fmt::format(R"(, "at": {}}}{})", at_, left > 1 ? ",\n" : "]");
    }
    if (dice_.percent(40)) json += fmt::format(R"(, "expect": {})", expectation());
    json += "}]}";
  }

  std::string json;
  ExploreOptions options{.max_witnesses = 4};

 private:
  std::string client(std::uint32_t servers, std::string_view count) {
    return fmt::format(R"({{{}"server": "s{}", "latency": {}}})", count, 1 + dice_.below(servers),
                       1 + clock_.below(6));
  }

  std::string with_path(std::string_view op) {
    const Text path = dice_.one_of<Text>({"/a", "/a", "/a", "/a/b"});
    return fmt::format(R"("op": {}, "path": "{}"{})", op, path,
                       dice_.percent(25) ? R"(, "async": true)" : "");
  }

  std::string read() {
    return with_path(
        dice_.one_of<Text>({R"("getData", "watch": "w")", R"("getData", "watch": "w")", R"("getData")",
                            R"("exists", "watch": "w")", R"("getChildren", "watch": "x")",
                            R"("addWatch", "watch": "x", "mode": "PERSISTENT")", R"("sync")",
                            R"("removeAllWatches", "type": "Any", "local": true)"}));
  }

  std::string write() {
    return with_path(dice_.one_of<Text>(
        {R"("setData", "data": "v1")", R"("setData", "data": "{client}!")",
         R"("setData", "data": "{client}", "version": 0)", R"("setData", "data": "v2", "lose": "reply")",
         R"("create", "data": "{client}")", R"("create", "mode": "EPHEMERAL")",
         R"("create", "mode": "EPHEMERAL_SEQUENTIAL")", R"("delete")"}));
  }

  std::string by_someone(const std::string& op) {
    const Text who = grouped_ && dice_.percent(5) ? "b-1" : dice_.one_of<Text>({"a", "b"});
    return fmt::format(R"({{"client": "{}", {})", who, op);
  }

  std::string watchers() {
    const Text trigger = dice_.one_of<Text>(
        {"NodeDataChanged", "NodeDataChanged", "NodeCreated", "NodeDeleted", "Disconnected"});
    const Text call = dice_.one_of<Text>({R"("getData", "path": "/a", "watch": "w")",
                                          R"("getData", "path": "/a", "watch": "w", "async": true)",
                                          R"("getData", "path": "/a")",
                                          R"("create", "path": "/c", "data": "{client}")", R"("close")"});
    return fmt::format(
        R"("watchers": {{"w": {{"takes": {}, "on": {{"{}": [{{"op": {}}}]}}}}, "default": {{"on": {{"Expired": [{}]}}}}}},)",
        7 * clock_.below(2), trigger, call, dice_.percent(30) ? R"({"op": "connect"})" : "");
  }

  /// Without its closing brace.
  std::string racer(std::uint32_t servers) {
    const std::uint32_t kind = dice_.below(100);
    if (kind < 45) return by_someone(write());
    if (kind < 75) return by_someone(read());
    if (kind < 80) return R"({"op": "repeat", "times": 2, "steps": [)" + by_someone(write()) + "}]";
    if (kind < 83) return fmt::format(R"({{"op": "stopServer", "server": "s{}")", 1 + dice_.below(servers));
    const Text op = dice_.one_of<Text>({"disconnect", "disconnect", "reconnect", "partition", "expire",
                                        "close", "connect", "pause", "resume", "kill"});
    return by_someone(fmt::format(R"("op": "{}")", op));
  }

  Text expectation() {
    return dice_.one_of<Text>({R"({"tree": {"/a": "v0"}})", R"({"tree": {"/a": "v1"}})",
                               R"({"tree": {"/a": "b-1!"}})", R"({"callbacks": {}})",
                               R"({"serverWatches": {}})", R"({"lastRead": {}})",
                               R"({"counters": {"notifications": 1}})"});
  }

  Dice dice_;
  Dice clock_;
  bool grouped_ = false;
  std::uint32_t at_ = 0;
};

std::set<std::string> outcomes_of(const HowOften& found) {
  std::set<std::string> all;
  for (const RaceOutcomes& race : found.exploration.races) {
    for (const RaceOutcome& outcome : race.outcomes) all.insert(outcome_json(outcome.outcome));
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
  const Ending ending = Player{program}.play(sink);
  if (!like.callbacks) last.callbacks.reset();
  if (!like.counters) last.counters.reset();
  return ending.message + outcome_json(last);
}

Program read_back(const Witness& run) { return Program{parse_scenario(scenario_json(*run))}; }

void check_witnesses(const HowOften& found) {
  for (const RaceOutcome& outcome : found.exploration.races.at(0).outcomes) {
    if (!outcome.run) continue;
    INFO(scenario_json(*outcome.run));
    CHECK(played(read_back(outcome.run), outcome.outcome) == outcome_json(outcome.outcome));
    CHECK(broken_guarantees(read_back(outcome.run)).empty());
  }
  if (found.holds) CHECK(verify(read_back(found.holds)).holds());
  if (found.fails) CHECK(!verify(read_back(found.fails), {.unsettled_actions = 10'000}).holds());
}

/// False if the race is too large for the plain search.
bool check_race(std::uint64_t seed, std::uint64_t max_states) {
  const SmallRace race{seed, 0};
  INFO("seed " << seed << ", faults " << race.options.faults << "\n" << race.json);
  const auto scenario = std::make_shared<const Scenario>(parse_scenario(race.json));
  ExploreOptions plain_options = race.options;
  plain_options.max_states = max_states;
  plain_options.partial_order = plain_options.symmetry = false;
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
    const SmallRace timed{seed, seed * kTimings + timing};
    const std::string outcome =
        played(Program{parse_scenario(timed.json)}, plain.exploration.races[0].outcomes[0].outcome);
    INFO(timed.json << "\n" << outcome);
    CHECK(outcomes.contains(outcome));
  }
  return true;
}

void check_races(std::uint64_t count, std::uint64_t max_states) {
  std::uint64_t seed = 0;
  for (std::uint64_t done = 0; done < count; ++seed) done += check_race(seed, max_states) ? 1 : 0;
  INFO(seed - count << " were too large");
  CHECK(seed < 3 * count);
  if (count > 1'000) WARN(seed - count << " were too large for the plain search, and replaced");
}

TEST_CASE("reductions lose no outcome or verdict, and every timed run ends in an explored outcome") {
  check_races(25, 1'000);
}

TEST_CASE("the same on 2,000 races", "[.soundness]") { check_races(2'000, 5'000); }

}  // namespace
}  // namespace zksim
