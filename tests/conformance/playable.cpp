#include "tests/conformance/playable.h"

#include <fmt/format.h>

#include "sim/model/setup.h"

namespace zksim::conformance {
namespace {

constexpr std::uint64_t kMostClients = 200;  // each has several threads and sockets
constexpr std::uint32_t kMostServers = 7;

std::string_view objection(const Step& step, Release release) {
  if (!step.schedule.empty()) return "a schedule forces an order, and real threads take their own";
  if (step.op == Op::Run) return "only zksim runs scripts";
  if (step.op == Op::Hold || step.op == Op::Release) return "the player's links cannot hold packets back";
  if (step.own_events)
    return "real ZooKeeper cannot be made to deliver an expiring session's own events (X2)";
  if (is_removal(step.op) && !has_watcher_type(release, step.type)) {
    return "this release cannot remove persistent watches by type (V5)";
  }
  return "";
}

std::optional<Mistake> first_objection(const std::vector<Step>& steps, const Scenario& scenario) {
  for (const Step& step : steps) {
    const std::string_view reason = objection(step, scenario.release);
    if (!reason.empty()) return Mistake{scenario.source, step.place, std::string{reason}};
    if (auto inner = first_objection(step.steps, scenario)) return inner;
  }
  return std::nullopt;
}

void drop_expectations(std::vector<Step>& steps) {
  for (Step& step : steps) {
    step.expect.reset();
    drop_expectations(step.steps);
  }
}

}  // namespace

std::optional<Mistake> why_unplayable(const Scenario& scenario) {
  if (scenario.script) return Mistake{scenario.source, scenario.script->place, "only zksim runs scripts"};
  std::uint64_t clients = 0;
  for (const ClientSpec& client : scenario.clients) clients += client.count.value_or(1);
  if (clients > kMostClients || scenario.servers > kMostServers) {
    return Mistake{
        scenario.source,
        {},
        fmt::format("the player holds at most {} clients and {} servers", kMostClients, kMostServers)};
  }
  for (const WatcherSpec& watcher : scenario.watchers) {
    for (const auto& [trigger, calls] : watcher.on) {
      if (auto found = first_objection(calls, scenario)) return found;
    }
  }
  return first_objection(scenario.steps, scenario);
}

std::vector<std::string> fit(Scenario& scenario, Release release) {
  std::vector<std::string> notes;
  if (scenario.release != release) {
    notes.push_back(fmt::format("played as {}, not {}", word(release), word(scenario.release)));
    scenario.release = release;
  }
  for (ClientSpec& client : scenario.clients) {
    if (scenario.servers == 1 || !client.server.empty()) continue;
    client.server = server_name(ServerId{0});
    notes.push_back(fmt::format("{} tries {} first", client.name, client.server));
  }
  drop_expectations(scenario.steps);
  return notes;
}

}  // namespace zksim::conformance
