#include "sim/check/judge.h"

#include "sim/scenario/reader.h"
#include "tests/catch.h"

namespace zksim {
namespace {

constexpr std::string_view kTwoFailures = R"({
  "tree": {"/a": "v1"}, "clients": {"bob": {}},
  "properties": [{"always": "it is never v3", "check": "data('/a') ~= 'v3'"}],
  "steps": [
    {"client": "bob", "op": "setData", "path": "/a", "data": "v2", "expect": {"code": "OK", "version": 7}},
    {"client": "bob", "op": "setData", "path": "/a", "data": "v3"},
    {"op": "wait", "for": "1s"}
  ]})";

TEST_CASE("in a kept run each failure has the event at which it showed") {
  History history{std::make_shared<const Scenario>(parse_scenario(kTwoFailures))};
  Judge judge{history};
  while (judge.play(3)) {
  }
  const Judgement judgement = judge.judgement();
  REQUIRE(judgement.failures.size() == 2);
  const Record& settled = history.records()[judgement.failures[0].event.value()];
  CHECK(settled.event.kind == EventKind::Settled);
  CHECK(settled.step == 0);
  CHECK(judgement.failures[1].kind == Failure::Kind::Property);
  CHECK(history.records()[judgement.failures[1].event.value()].step == 1);
}

TEST_CASE("a run that is not kept gets the same judgement") {
  History history{std::make_shared<const Scenario>(parse_scenario(kTwoFailures))};
  Judge judge{history};
  judge.play();
  const auto told = [](const Judgement& judgement) {
    std::vector<std::string> lines;
    for (const Failure& failure : judgement.failures) {
      lines.push_back(describe(failure) + " at " + std::to_string(failure.time));
    }
    return lines;
  };
  const Judgement unkept = verify(Program{parse_scenario(kTwoFailures)});
  CHECK(told(unkept) == told(judge.judgement()));
  CHECK(unkept.expectations == 2);
  CHECK_FALSE(unkept.holds());
}

}  // namespace
}  // namespace zksim
