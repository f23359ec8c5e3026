#include "sim/check/explore/survey.h"

#include <algorithm>

#include "sim/script/literals.h"

namespace zksim::search {
namespace {

template <class Visit>
void for_each_client(const Program& program, const Step& step, Visit visit) {
  const ClientRange range = program.clients(step.client);
  for (std::uint32_t i = 0; i < range.count; ++i) visit(ClientId{range.first.index + i});
}

bool has_race(const Step& step) {
  bool found = false;
  for_each_step(step, [&](const Step& inner) { found = found || inner.op == Op::Race; });
  return found;
}

void note_fault(const Program& program, const Step& step, StepFacts& facts) {
  const auto strike = [&](ClientId client) { facts.clients[client].struck = true; };
  if (names_server(step.op)) {
    for (const ClientId client : facts.clients.ids()) strike(client);
  } else if (names_client(step.op) && !runs_on_thread(step.op)) {
    for_each_client(program, step, strike);
  }
}

void note_lanes(const Program& program, const Step& race, StepFacts& facts) {
  std::vector<std::uint32_t> lanes(facts.clients.size());
  std::vector<bool> own_lane(lanes.size());
  for (const Step& step : race.steps) {
    for_each_client(program, step, [&](ClientId client) { own_lane[client.index] = true; });
    if (names_client(step.op)) continue;
    std::vector<bool> reached(lanes.size());
    for_each_step(step, [&](const Step& inner) {
      for_each_client(program, inner, [&](ClientId client) { reached[client.index] = true; });
    });
    const std::uint32_t count = has_race(step) ? 2 : 1;
    for (const ClientId client : facts.clients.ids()) {
      if (!reached[client.index]) continue;
      facts.clients[client].steered = true;
      lanes[client.index] += count;
    }
  }
  for (const ClientId client : facts.clients.ids()) {
    std::uint32_t& most = facts.clients[client].lanes;
    most = std::max(most, lanes[client.index] + (own_lane[client.index] ? 1 : 0));
  }
}

StepFacts facts_of(const Program& program, const Step& step, const ExploreOptions& options) {
  StepFacts facts{.explored = options.every_step || has_race(step), .callbacks = options.callbacks};
  if (!facts.explored) return facts;
  for (const ClientId client : program.setup().clients.ids()) facts.clients.grow_to(client);
  for_each_step(step, [&](const Step& inner) {
    note_fault(program, inner, facts);
    if (inner.op == Op::Race) note_lanes(program, inner, facts);
    if (!inner.expect) return;
    facts.callbacks = facts.callbacks || inner.expect->outcome.callbacks;
    facts.counters = facts.counters || inner.expect->outcome.counters;
  });
  return facts;
}

void note_expectation(const Outcome& expected, Survey& survey) {
  survey.sees_last_read = survey.sees_last_read || expected.last_read;
  survey.sees_versions = survey.sees_versions || expected.version || expected.stat;
  if (!expected.stat) return;
  for (const auto& [field, number] : expected.stat->numbers) survey.sees_zxids |= field.ends_with("zxid");
}

/// The calls that a scenario makes somewhere.
struct Repertoire {
  bool async = false;
  bool empty_multi = false;
};

void note_step(const Step& step, Survey& survey, Repertoire& calls) {
  const bool creates = step.op == Op::Create;
  survey.sees_versions |= step.version != -1;
  survey.counts_children |= creates && is_sequential(step.create_mode);
  survey.deletes |= step.op == Op::Delete || (creates && is_ephemeral(step.create_mode));
  survey.reconnects |= step.op == Op::Connect || step.lose_reply;
  survey.closes |= step.op == Op::Close;
  survey.removes |= is_removal(step.op);
  calls.async |= step.async;
  calls.empty_multi |= step.op == Op::Multi && step.steps.empty();
  if (step.expect) note_expectation(step.expect->outcome, survey);
}

void note_lua(std::string_view text, Survey& survey) {
  const StatView stats{text};
  survey.sees_versions |= stats.shows_versions();
  survey.sees_zxids |= stats.shows_zxids();
  survey.sees_sessions |= stats.shows_sessions();
}

// A script can make any call that it names, with any arguments.
void note_script(std::string_view text, Survey& survey, Repertoire& calls) {
  note_lua(text, survey);
  survey.registers = mentions(text, "register");
  survey.sees_results = survey.sees_versions = survey.reacts = survey.deletes = survey.reconnects = true;
  survey.closes |= mentions(text, "close");
  survey.removes |= mentions(text, "removeWatches") || mentions(text, "removeAllWatches");
  calls.async |= mentions(text, "async");
  calls.empty_multi |= mentions(text, "multi");
}

}  // namespace

void for_each_step(const Step& step, const std::function<void(const Step&)>& visit) {
  visit(step);
  for (const Step& inner : step.steps) for_each_step(inner, visit);
  for (const ScheduleEntry& entry : step.schedule) {
    if (entry.step) for_each_step(*entry.step, visit);
  }
}

void for_each_reaction(const Scenario& scenario, const std::function<void(const Step&)>& visit) {
  for (const WatcherSpec& watcher : scenario.watchers) {
    for (const auto& [trigger, calls] : watcher.on) {
      for (const Step& call : calls) for_each_step(call, visit);
    }
  }
}

Survey::Survey(const Program& program, const ExploreOptions& options) {
  const Scenario& scenario = program.scenario();
  scripted = scenario.script.has_value();
  sees_last_read = !scripted;
  Repertoire calls;
  for (const Step& step : scenario.steps) {
    steps.push_back(facts_of(program, step, options));
    for_each_step(step, [&](const Step& inner) { note_step(inner, *this, calls); });
    sees_results |= steps.back().explored && step.op != Op::Race;
    sees_versions |= steps.back().explored && is_call(step.op);
  }
  for_each_reaction(scenario, [&](const Step& call) {
    reacts = has_reactions = true;
    note_step(call, *this, calls);
  });
  if (scenario.script) note_script(scenario.script->text, *this, calls);
  for (const Property& property : scenario.properties) note_lua(property.check, *this);
  counts_children |= sees_versions;
  callbacks_read = reacts || calls.async;
  fails_at_once = closes && (calls.async || removes);
  ends_at_once = calls.empty_multi && calls.async;
  while (first_race < steps.size() && !steps[first_race].explored) ++first_race;
}

}  // namespace zksim::search
