#pragma once

#include <cstdint>

#include "sim/model/vocabulary.h"

// The format's keys, and which of them go with which op.
namespace zksim {

// clang-format off
/// The keys of a step, in the order in which the writer puts them.
enum class StepKey : std::uint8_t {
  Client, Op, Server, Function, Path, Data, PadTo, Version, Watch, Mode, Type, Local, Async, Lose, OwnEvents,
  For, By, Times, At, Say, Ops, Steps, Schedule, Expect, Ask,
};
template <> inline constexpr auto kWords<StepKey> = words(
    "client", "op", "server", "function", "path", "data", "padTo", "version", "watch", "mode", "type", "local",
    "async", "lose", "ownEvents", "for", "by", "times", "at", "say", "ops", "steps", "schedule", "expect", "ask");

enum class OutcomeKey : std::uint8_t {
  Code, Data, Version, Path, Children, Stat,
  CallbacksRun, ServerWatches, ClientWatches, LastRead, Tree, Counters,
};
template <> inline constexpr auto kWords<OutcomeKey> = words(
    "code", "data", "version", "path", "children", "stat", "callbacks", "serverWatches", "clientWatches",
    "lastRead", "tree", "counters");

inline constexpr auto kStatKeys = words(
    "czxid", "mzxid", "pzxid", "version", "cversion", "dataLength", "numChildren", "ephemeralOwner");
inline constexpr auto kCounterKeys = words("notifications", "callbacks", "requests", "watches");
// clang-format on

/// Whether the key tells of a call's result. The others tell of the whole step, or of the state after it.
[[nodiscard]] constexpr bool is_call_result(OutcomeKey key) {
  using enum OutcomeKey;
  return key == Code || key == Data || key == Version || key == Path || key == Children || key == Stat;
}

/// Whether a step must, may or must not have a key.
enum class Need : std::uint8_t { Never, Optional, Required };

/// For the keys that depend on the op alone; the others depend on where the step stands.
[[nodiscard]] constexpr Need need(Op op, StepKey key) {
  const auto optional_if = [](bool suits) { return suits ? Need::Optional : Need::Never; };
  const auto required_if = [](bool suits) { return suits ? Need::Required : Need::Never; };
  switch (key) {  // clang-format off
    case StepKey::Op: return Need::Required;
    case StepKey::Client: return required_if(names_client(op));
    case StepKey::Server: return required_if(names_server(op));
    case StepKey::Function: return required_if(op == Op::Run);
    case StepKey::Path: return required_if(has_trait(op, OpTrait::TakesPath));
    case StepKey::Data:
    case StepKey::PadTo: return optional_if(has_trait(op, OpTrait::TakesData));
    case StepKey::Version: return optional_if(has_trait(op, OpTrait::TakesVersion));
    case StepKey::Watch: return is_read(op) ? Need::Optional : required_if(has_trait(op, OpTrait::TakesWatcher));
    case StepKey::Mode: return op == Op::Create ? Need::Optional : required_if(op == Op::AddWatch);
    case StepKey::Type: return required_if(is_removal(op));
    case StepKey::Local: return optional_if(is_removal(op));
    case StepKey::Async:
    case StepKey::Lose: return optional_if(is_call(op));
    case StepKey::OwnEvents: return optional_if(op == Op::Expire);
    case StepKey::For: return required_if(op == Op::Wait);
    case StepKey::By: return required_if(op == Op::Lag);
    case StepKey::Times: return required_if(op == Op::Repeat);
    case StepKey::Ops: return required_if(op == Op::Multi);
    case StepKey::Steps: return required_if(kind_of(op) == OpKind::Block);
    default: return Need::Optional;
  }  // clang-format on
}

/// Whether a step with this op has the key in its outcome, when one client makes it and it succeeds.
[[nodiscard]] constexpr bool yields(Op op, OutcomeKey key) {
  switch (key) {  // clang-format off
    case OutcomeKey::Code: return is_call(op);
    case OutcomeKey::Data: return has_trait(op, OpTrait::GivesData);
    case OutcomeKey::Version:
    case OutcomeKey::Stat: return has_trait(op, OpTrait::GivesStat);
    case OutcomeKey::Path: return has_trait(op, OpTrait::GivesPath);
    case OutcomeKey::Children: return has_trait(op, OpTrait::GivesChildren);
    default: return true;
  }  // clang-format on
}

/// Calls `visit(key, field…)` for each key, with that field of each of the outcomes.
template <class Visit, class... Outcomes>
void for_each_field(Visit visit, Outcomes&... outcomes) {
  visit(OutcomeKey::Code, outcomes.code...);
  visit(OutcomeKey::Data, outcomes.data...);
  visit(OutcomeKey::Version, outcomes.version...);
  visit(OutcomeKey::Path, outcomes.path...);
  visit(OutcomeKey::Children, outcomes.children...);
  visit(OutcomeKey::Stat, outcomes.stat...);
  visit(OutcomeKey::CallbacksRun, outcomes.callbacks...);
  visit(OutcomeKey::ServerWatches, outcomes.server_watches...);
  visit(OutcomeKey::ClientWatches, outcomes.client_watches...);
  visit(OutcomeKey::LastRead, outcomes.last_read...);
  visit(OutcomeKey::Tree, outcomes.tree...);
  visit(OutcomeKey::Counters, outcomes.counters...);
}

}  // namespace zksim
