#include "tests/conformance/compare.h"

#include <sstream>

#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"
#include "tests/catch.h"
#include "tests/conformance/playable.h"
#include "tests/conformance/record.h"
#include "tests/conformance/report.h"
#include "tests/conformance/simulation.h"
#include "tests/generate/generate.h"

namespace zksim::conformance {
namespace {

using Catch::Contains;
using Kind = Comparison::Kind;

Scenario with_steps(const std::string& steps) {
  return parse_scenario(R"({"tree": {"/a": "v1"}, "clients": {"alice": {}}, "steps": [)" + steps + "]}");
}

const std::string kRead = R"({"client": "alice", "op": "getData", "path": "/a"})";
const std::string kDelete = R"({"client": "alice", "op": "delete", "path": "/a"})";

/// Stands in for Java. It does as zksim does, except that in its first plays a delete never succeeds.
struct OddZooKeeper {
  std::size_t odd_plays = SIZE_MAX;
  std::size_t plays = 0;

  Recording play(Scenario scenario) {
    const bool odd = plays++ < odd_plays;
    std::vector<Outcome> outcomes = simulate(scenario).outcomes;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (odd && scenario.steps[i].op == Op::Delete && outcomes[i].code == Code::Ok)
        outcomes[i].code = Code::NotEmpty;
      scenario.steps[i].expect = std::make_shared<const Expectation>(Expectation{.outcome = outcomes[i]});
    }
    return {.scenario = std::move(scenario)};
  }

  std::vector<Recording> operator()(const std::vector<Scenario>& scenarios) {
    std::vector<Recording> recordings;
    recordings.reserve(scenarios.size());
    for (const Scenario& scenario : scenarios) recordings.push_back(play(scenario));
    return recordings;
  }
};

RealPlayer always(Recording::Kind kind, const std::string& reason) {
  return [=](const std::vector<Scenario>& scenarios) {
    return std::vector(scenarios.size(), Recording{.kind = kind, .reason = reason});
  };
}

struct Told {
  std::string text;
  Exit status{};
};

Told report_of(const Scenario& scenario, const RealPlayer& real) {
  std::ostringstream out;
  Report report{out};
  report.add(scenario, compare({scenario}, real).front());
  return {out.str() + report.tally(), report.status()};
}

TEST_CASE("a scenario that agrees is played once") {
  OddZooKeeper real;
  CHECK(report_of(with_steps(kRead), std::ref(real)).status == Exit::Holds);
  CHECK(real.plays == 1);
}

TEST_CASE("a difference in every play fails, and is told from both sides") {
  const Told told = report_of(with_steps(kRead + "," + kDelete), OddZooKeeper{});
  CHECK(told.status == Exit::Failed);
  CHECK_THAT(told.text,
             Contains("step 2") && Contains("ZooKeeper: \"NOTEMPTY\"") && Contains("zksim:     \"OK\""));
}

TEST_CASE("a difference that some replay does not show passes, but is not kept quiet") {
  const Told told = report_of(with_steps(kDelete), OddZooKeeper{.odd_plays = kReplays});
  CHECK(told.status == Exit::Holds);
  CHECK_THAT(told.text, Contains("NOTEMPTY") && Contains("1 of them only on a replay"));
}

TEST_CASE("a player that keeps breaking down is an error, never a pass") {
  const Told told = report_of(with_steps(kRead), always(Recording::Kind::Failed, "no port"));
  CHECK(told.status == Exit::BadInput);
  CHECK_THAT(told.text, Contains("no port"));
}

TEST_CASE("a player that does not start is an error") {
  CHECK_THROWS_WITH(RealZooKeeper("/bin/false", 1), Contains("did not start"));
  CHECK_THROWS_WITH(RealZooKeeper(ZKSIM_SOURCE_DIR "/no-such-player", 1), Contains("did not start"));
}

TEST_CASE("what real ZooKeeper cannot play is refused with its reason, before any play") {
  const auto [step, reason] = GENERATE(table<std::string, std::string>({
      {R"({"op": "race", "steps": [{"client": "alice", "op": "hold"}]})", "hold packets"},
      {R"({"client": "alice", "op": "expire", "ownEvents": true})", "X2"},
      {R"({"op": "wait", "for": "11m"})", "over 10 minutes"},
      {R"({"client": "alice", "op": "connect"})", "connect"},
  }));
  OddZooKeeper real;
  const Told told = report_of(with_steps(step), std::ref(real));
  CHECK(told.status == Exit::BadInput);
  CHECK_THAT(told.text, Contains("cannot be played on real ZooKeeper") && Contains(reason));
  CHECK(real.plays == 0);
}

TEST_CASE("a scenario for the other release is played as the one at hand, if that has its calls") {
  Scenario scenario =
      with_steps(R"({"client": "alice", "op": "removeAllWatches", "path": "/a", "type": "Persistent"})");
  CHECK_FALSE(why_unplayable(scenario));
  CHECK(fit(scenario, Release::V3_8_0) == Names{"played as 3.8.0, not 3.9.5"});
  CHECK(why_unplayable(scenario));
}

TEST_CASE("a difference shrinks to the steps that make it") {
  std::uint64_t seed = 0;
  Comparison found;
  while (found.step < 10)
    found = compare({generate(++seed, {.profile = Profile::Steady})}, OddZooKeeper{}).front();

  const Comparison small = shrink_difference(found, OddZooKeeper{}, 8);

  INFO(scenario_json(small.recording));
  CHECK(small.kind == Kind::Different);
  CHECK(small.recording.steps.size() <= 2);
  CHECK(small.recording.steps.back().op == Op::Delete);
}

TEST_CASE("steady scenarios can all be put to real ZooKeeper, and end before any session could time out") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Scenario scenario = generate(seed, {.profile = Profile::Steady});
    const Simulation simulation = simulate(scenario);
    INFO(scenario.source << ": " << simulation.obstacle.value_or(Mistake{}).message);
    REQUIRE_FALSE(simulation.obstacle);
    REQUIRE(simulation.time < scenario.clients.front().session_timeout / 4);
  }
}

TEST_CASE("plays that disagree with each other are not recorded") {
  CHECK(record({with_steps(kDelete)}, OddZooKeeper{}).front().kind == Recording::Kind::Played);
  CHECK(record({with_steps(kDelete)}, OddZooKeeper{.odd_plays = 2}).front().kind == Recording::Kind::Failed);
}

TEST_CASE("a recording keeps the length of long data, but not the data") {
  const std::string write = R"({"client": "alice", "op": "setData", "path": "/a", "padTo": 50000})";
  const std::string json =
      scenario_json(trimmed(OddZooKeeper{}.play(with_steps(write + "," + kRead)).scenario));
  CHECK(json.size() < 2'000);
  CHECK_THAT(json, Contains("\"dataLength\": 50000"));
}

}  // namespace
}  // namespace zksim::conformance
