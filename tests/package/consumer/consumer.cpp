#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif

#include <algorithm>

#include "sim/check/judge.h"
#include "sim/play/outcomes.h"
#include "sim/scenario/reader.h"
#include "sim/scenario/writer.h"

using namespace zksim;

namespace {

/// Alice watches /config, and Bob writes it twice.
Scenario two_writes() {
  const Step write{.op = Op::SetData, .client = "bob", .path = "/config", .data = "v2"};
  const Scenario built{
      .tree = {{"/config", "v1"}},
      .clients = {{.name = "alice"}, {.name = "bob"}},
      .steps = {{.op = Op::GetData, .client = "alice", .path = "/config", .watch = "w"}, write, write}};
  return parse_scenario(scenario_json(built));
}

struct Notified : Observer {
  void on(const Event& event, const World& /*world*/) override {
    if (event.kind == EventKind::NotificationSent) paths.push_back(event.path);
  }
  std::vector<PathId> paths;
};

}  // namespace

TEST_CASE("observers hear a run's events and outcomes") {
  const Program program{two_writes()};
  Notified notified;
  std::vector<Outcome> outcomes;
  OutcomeRecorder recorder{
      program, OutcomeRecorder::Steps::TopLevel,
      [&](const Step&, std::int32_t, const Outcome& outcome) { outcomes.push_back(outcome); }};
  Sink sink{&notified, &recorder};
  REQUIRE(Player{program}.play(sink).kind == Ending::Kind::Finished);
  REQUIRE(notified.paths.size() == 1);
  CHECK(program.pool()[notified.paths.front()] == "/config");
  CHECK(outcomes.back().version == 2);
}

TEST_CASE("a kept run has the state at each event") {
  History history{std::make_shared<const Scenario>(two_writes())};
  history.play();
  const auto records = history.records();
  const auto added = std::find_if(records.begin(), records.end(), [](const Record& record) {
    return record.event.kind == EventKind::WatchAdded;
  });
  const State state = history.state_at(static_cast<std::size_t>(added - records.begin()));
  CHECK(state.world.servers[added->event.server].watches(Manager::Data).size() == 1);
}

TEST_CASE("a bundled scenario verifies, and a wrong expectation does not") {
  CHECK(verify(Program{load_scenario(bundled_scenarios().at(0))}).holds());
  const Judgement judgement = verify(
      Program{parse_scenario(R"({"steps": [{"op": "wait", "for": 1, "expect": {"tree": {"/a": ""}}}]})")});
  REQUIRE(judgement.failures.size() == 1);
  CHECK(describe(judgement.failures.front()).ends_with("actual:   {}"));
  CHECK_THROWS_AS(parse_scenario("{}"), BadInput);
}
