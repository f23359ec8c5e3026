#include "sim/sandbox/compare.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "sim/play/outcomes.h"

namespace zksim {
namespace {

using Kind = Difference::Kind;
/// What can be said of a run, by kind, client and path.
using RunFacts = std::map<std::tuple<Kind, std::string, std::string>, Names>;

void add_state(const Outcome& end, RunFacts& facts) {
  for (const auto& [path, data] : end.tree.value_or(ByName<std::string>{})) {
    facts[{Kind::Node, "", path}] = {data};
  }
  if (!end.last_read || !end.client_watches) return;
  for (const auto& [client, reads] : *end.last_read) {
    for (const auto& [path, data] : reads) facts[{Kind::LastRead, client, path}] = {data};
  }
  for (const auto& [client, tables] : *end.client_watches) {
    for (const auto& [table, paths] : tables) {
      for (const auto& [path, watchers] : paths) {
        Names& watches = facts[{Kind::Watches, client, path}];
        for (const std::string& watcher : watchers) watches.emplace_back(table).append(" ").append(watcher);
      }
    }
  }
}

RunFacts facts_of(const History& history) {
  const Program& program = history.program();
  RunFacts facts;
  for (const Record& record : history.records()) {
    if (record.event.kind != EventKind::CallbackStarted || record.step < 0) continue;
    facts[{Kind::CallbacksRun, program.name(record.event.client), ""}].push_back(
        callback_text(record.event, program.pool()));
  }
  add_state(outcome_of(program, history.state().world, {.op = Op::Wait}, OutcomeKeys::all()), facts);
  return facts;
}

/// Takes off what both lists start and end with.
void trim_common_ends(Names& left, Names& right) {
  const auto [left_from, right_from] = std::mismatch(left.begin(), left.end(), right.begin(), right.end());
  left.erase(left.begin(), left_from);
  right.erase(right.begin(), right_from);
  while (!left.empty() && !right.empty() && left.back() == right.back()) {
    left.pop_back();
    right.pop_back();
  }
}

/// Ids of texts, paths and steps depend on the rest of the scenario, so they are left out.
bool look_alike(const Record& a, const Record& b) {
  const auto gist = [](const Record& record) {
    const Event& event = record.event;
    return std::tie(record.time, event.kind, event.client, event.server, event.op, event.type, event.zxid);
  };
  return gist(a) == gist(b);
}

/// A schedule that repeats what happened by the clock adds a record, but makes no difference.
std::size_t shared_records(std::span<const Record> left, std::span<const Record> right) {
  std::size_t here = 0;
  for (std::size_t there = 0; here < left.size() && there < right.size();) {
    const bool skips_here = left[here].event.kind == EventKind::OrderForced;
    const bool skips_there = right[there].event.kind == EventKind::OrderForced;
    if (!skips_here && !skips_there && !look_alike(left[here], right[there])) break;
    here += skips_here || !skips_there ? 1 : 0;
    there += skips_there || !skips_here ? 1 : 0;
  }
  return here;
}

}  // namespace

Comparison compare(const History& left, const History& right) {
  Comparison comparison{.shared = shared_records(left.records(), right.records())};
  RunFacts lefts = facts_of(left);
  RunFacts rights = facts_of(right);
  for (const auto& fact : rights) lefts.try_emplace(fact.first);
  for (auto& [key, here] : lefts) {
    const auto& [kind, client, path] = key;
    Names& there = rights[key];
    if (here == there) continue;
    if (kind == Kind::CallbacksRun) trim_common_ends(here, there);
    comparison.differences.push_back({kind, client, path, std::move(here), std::move(there)});
  }
  return comparison;
}

}  // namespace zksim
