#include "sim/check/properties.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "sim/platform/text.h"
#include "sim/script/checks.h"
#include "sim/script/literals.h"

namespace zksim {
namespace {

using Kind = StateQuery::Kind;

constexpr std::size_t kRememberedBytes = std::size_t{64} << 20U;
constexpr std::size_t kShownQueries = 8;
constexpr std::size_t kShownCharacters = 200;

/// A check is a tree of decisions, found one path at a time: it asks this, and by the answer goes on.
struct Decision {
  std::optional<bool> result;
  StateQuery query;
  std::map<std::string, std::size_t> next;
};

struct Reading {
  StateQuery query;
  std::string answer;
};

// A check can call the script's functions.
std::string all_lua_text(const Scenario& scenario) {
  std::string text;
  for (const Property& property : scenario.properties) text.append(property.check).append("\n");
  if (scenario.script && !text.empty()) text += scenario.script->text;
  return mentions(text, "stat") ? text : "";
}

std::string english(const Narration& name) {
  for (const char* tag : {"", "en"}) {
    if (const auto text = name.find(tag); text != name.end()) return text->second;
  }
  return name.empty() ? "" : name.begin()->second;
}

}  // namespace

struct Properties::Parts {
  explicit Parts(const Program& of) : program{of} { forget(); }

  void forget() {
    decisions.assign(program.scenario().properties.size(), {});
    bytes = 0;
  }

  [[nodiscard]] std::string published(TextId name, const State& state) const {
    std::string text = "{";
    for (const ClientId client : state.processes.ids()) {
      const TextId value = published_value(state, client, name);
      if (!value) continue;
      text.append(text.size() > 1 ? ", " : "")
          .append(lua_key_literal(program.name(client)))
          .append(" = ")
          .append(program.pool()[value]);
    }
    return text + "}";
  }

  [[nodiscard]] std::string answer(const StateQuery& query, const State& state) const {
    const Pool& pool = program.pool();
    if (query.kind == Kind::Published) return published(query.name, state);
    if (query.kind == Kind::Shared) {
      const TextId value = published_value(state, {}, query.name);
      return value ? std::string{pool[value]} : "nil";
    }
    const DataNode* node = state.world.tree.find(query.path);
    if (query.kind == Kind::Children)
      return node != nullptr ? lua_names_literal(state.world.tree.children(query.path), pool) : "{}";
    if (node == nullptr) return "nil";
    return query.kind == Kind::Data ? lua_string_literal(pool[node->data]) : stats.literal(node->stat);
  }

  bool run(std::size_t index, const State& state, std::vector<Reading>& readings) {
    std::map<std::tuple<Kind, PathId, TextId>, std::size_t> asked;
    try {
      return checks.run(program.scenario().properties[index], [&](const StateQuery& query) {
        const auto [place, is_new] = asked.try_emplace({query.kind, query.path, query.name}, readings.size());
        if (is_new) readings.push_back({query, answer(query, state)});
        return readings[place->second].answer;
      });
    } catch (const ScriptError& error) {
      throw PlayError{error.place, error.what(), error.limit};
    }
  }

  bool learn(std::size_t index, const State& state) {
    std::vector<Reading> readings;
    const bool result = run(index, state, readings);
    if (bytes > kRememberedBytes) forget();
    std::size_t at = index;
    for (const Reading& reading : readings) {
      decisions[at].query = reading.query;
      at = decisions[at].next.try_emplace(reading.answer, decisions.size()).first->second;
      if (at < decisions.size()) continue;
      decisions.emplace_back();
      bytes += 2 * sizeof(Decision) + reading.answer.size();
    }
    decisions[at].result = result;
    return result;
  }

  const Program& program;
  Checks checks{program.scenario(), program.pool()};
  StatView stats{all_lua_text(program.scenario())};
  std::vector<Decision> decisions;  // each property's first is at its index
  std::size_t bytes = 0;
};

Properties::Properties(const Program& program) : parts_{std::make_unique<Parts>(program)} {}
Properties::~Properties() = default;

bool Properties::holds(std::size_t index, const State& state) {
  const Decision* at = &parts_->decisions[index];
  while (!at->next.empty()) {
    const auto next = at->next.find(parts_->answer(at->query, state));
    if (next == at->next.end()) break;
    at = &parts_->decisions[next->second];
  }
  return at->result ? *at->result : parts_->learn(index, state);
}

std::string Properties::evidence(std::size_t index, const State& state) {
  std::vector<Reading> readings;
  parts_->run(index, state, readings);
  const Pool& pool = parts_->program.pool();
  std::string text;
  // The last readings are those that decided.
  for (std::size_t i = readings.size() - std::min(readings.size(), kShownQueries); i < readings.size(); ++i) {
    const auto& [query, answer] = readings[i];
    const std::string subject = query.path ? pool[query.path] : std::string{pool[query.name]};
    text += fmt::format("{}{}({}) = {}", i > 0 ? text.empty() ? "… " : ", " : "", word(query.kind),
                        shortened(lua_string_literal(subject), kShownCharacters),
                        shortened(answer, kShownCharacters));
  }
  return printable(text);
}

bool Properties::applies(std::size_t index, const State& state) const {
  const bool at_the_end = parts_->program.scenario().properties[index].quantifier == Quantifier::Finally;
  return state.finished || (!at_the_end && state.top_level_step() >= 0);
}

const Property* Properties::broken(const State& state) {
  const std::vector<Property>& all = parts_->program.scenario().properties;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].quantifier != Quantifier::Sometimes && applies(i, state) && !holds(i, state)) return &all[i];
  }
  return nullptr;
}

std::string Properties::complaint(const Property& property, const State& state) {
  const std::string seen =
      evidence(static_cast<std::size_t>(&property - parts_->program.scenario().properties.data()), state);
  return fmt::format("{} \"{}\" is broken{}{}", word(property.quantifier), printable(english(property.name)),
                     seen.empty() ? "" : ": ", seen);
}

PropertyMonitor::PropertyMonitor(const Program& program) : program_{program}, properties_{program} {
  const std::vector<Property>& all = program.scenario().properties;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].quantifier != Quantifier::Sometimes) open_.push_back(i);
  }
}

void PropertyMonitor::judge(const State& state) {
  const Moment moment{.zxid = state.world.last_zxid,
                      .publications = state.publications,
                      .begun = state.top_level_step() >= 0,
                      .finished = state.finished};
  if (std::exchange(judged_, moment) == moment) return;
  for (auto index = open_.begin(); index != open_.end();) {
    if (!properties_.applies(*index, state) || properties_.holds(*index, state)) {
      ++index;
      continue;
    }
    const Property& property = program_.scenario().properties[*index];
    failures_.push_back({.property = &property,
                         .time = state.world.now,
                         .step = state.top_level_step(),
                         .message = properties_.complaint(property, state)});
    index = open_.erase(index);
  }
}

}  // namespace zksim
