#include <cstdlib>
#include <string>

#include "sim/check/judge.h"
#include "sim/scenario/writer.h"
#include "tests/catch.h"
#include "tests/generate/generate.h"
#include "tests/generate/shrink.h"

namespace zksim {
namespace {

std::uint64_t setting(const char* name, std::uint64_t fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoull(value) : fallback;
}

Judgement judged(const Scenario& scenario) {
  return verify(Program{scenario}, {.unsettled_actions = 200'000});
}

/// The smallest scenario that fails in the same way, and how.
std::string smallest_failure(const Scenario& scenario, const Judgement& judgement) {
  const Scenario small = shrink(scenario, [&](const Scenario& candidate) {
    const Judgement other = judged(candidate);
    return judgement.failures.empty() ? other.ending.kind == judgement.ending.kind : !other.failures.empty();
  });
  const Judgement last = judged(small);
  return (last.failures.empty() ? last.ending.message : describe(last.failures.front())) + "\n" +
         scenario_json(small);
}

// ZKSIM_SCENARIOS sets how many, and ZKSIM_SEED the first one's seed.
TEST_CASE("races and faults of every kind break no guarantee, and every step settles") {
  const std::uint64_t first = setting("ZKSIM_SEED", 0);
  const std::uint64_t count = setting("ZKSIM_SCENARIOS", 500);
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const Scenario scenario = generate(seed);
    const Judgement judgement = judged(scenario);
    INFO((judgement.holds() ? "" : smallest_failure(scenario, judgement)));
    CHECK(judgement.holds());
  }
}

}  // namespace
}  // namespace zksim
