#include "tests/generate/generate.h"

#include "tests/generate/calls.h"
#include "tests/generate/profiles.h"

namespace zksim {
namespace {

void add_clients(Scenario& scenario, Dice& dice) {
  constexpr auto kNames = words("alice", "bob", "carol");
  const std::uint32_t count = dice.one_of({1U, 2U, 2U, 3U});
  for (std::uint32_t i = 0; i < count; ++i) {
    ClientSpec& client = scenario.clients.emplace_back(ClientSpec{.name = std::string{kNames[i]}});
    if (dice.percent(12)) client.chroot = "/a";
    if (scenario.servers > 1) client.server = server_name(ServerId{dice.below(scenario.servers)});
    client.disable_auto_watch_reset = dice.percent(8);
  }
}

/// Watchers that read again and so watch on, as most real ones do. Some throw.
void add_reading_watchers(Scenario& scenario, Dice& dice) {
  for (const std::string_view name : kGeneratedWatchers) {
    WatcherSpec watcher{.name = std::string{name}};
    for (const std::string_view trigger :
         words("NodeCreated", "NodeDeleted", "NodeDataChanged", "NodeChildrenChanged", "SyncConnected")) {
      if (!dice.percent(35)) continue;
      Step read{.op = dice.one_of({Op::GetData, Op::Exists, Op::GetChildren}), .path = "{path}"};
      if (trigger == "SyncConnected") read.path = dice.among(kGeneratedPaths);
      read.watch = dice.percent(80) ? name : dice.among(kGeneratedWatchers);
      std::vector<Step>& calls = watcher.on[std::string{trigger}] = {read};
      if (dice.percent(10)) calls.insert(calls.begin() + dice.below(2), Step{.op = Op::Throw});
    }
    if (!watcher.on.empty()) scenario.watchers.push_back(std::move(watcher));
  }
}

}  // namespace

Scenario generate(std::uint64_t seed, const Recipe& recipe) {
  const bool steady = recipe.profile == Profile::Steady;
  const std::string name = (steady ? "steady-" : "wild-") + std::to_string(seed);
  Dice dice{seed};
  Scenario scenario{.source = name, .title = {{"", name}}};
  scenario.release = recipe.release.value_or(dice.one_of({Release::V3_9_5, Release::V3_8_0}));
  scenario.seed = dice.below(1'000'000);
  scenario.servers = steady ? dice.one_of({1U, 1U, 1U, 3U}) : dice.one_of({1U, 1U, 1U, 2U, 3U, 3U, 3U, 5U});
  for (const std::string_view path : words("/a", "/a/b", "/b")) {
    if (dice.percent(60)) scenario.tree.emplace(path, "v0");
  }
  add_clients(scenario, dice);
  if (dice.percent(40)) add_reading_watchers(scenario, dice);
  (steady ? make_steady : make_wild)(scenario, dice, recipe.steps);
  return scenario;
}

}  // namespace zksim
