#include "sim/program/runner.h"

#include <algorithm>

#include "sim/program/scripted.h"

namespace zksim {
namespace {

using Kind = Action::Kind;

bool is_quiet(const State& state, ClientId client) {
  return application_is_quiet(state, client) && is_quiet(state.world, client);
}

bool main_strand_waits(const State& state) {
  const Strand& main = state.strands[kMainStrand];
  return main.stage == Strand::Stage::Waiting && main.outstanding == 0 && !state.finished;
}

Action strand_action(const Program& program, const State& state, StrandId id) {
  const LaneId lane = state.strands[id].lane;
  return {.kind = Kind::Strand, .client = lane ? program[lane].client : ClientId{}, .subject = id.index};
}

void list_strands(const Program& program, const State& state, ClientId client, std::vector<Action>& out) {
  const auto first = static_cast<std::ptrdiff_t>(out.size());
  for (StrandId id = state.first_strand(client); id; id = state.strands[id].after) {
    const Action action = strand_action(program, state, id);
    if (!is_enabled(program, state, action)) continue;
    out.push_back(action);
    if (starts_open_expiry(program, state.strands[id]))
      out.push_back({Kind::OwnEvents, action.client, id.index});
  }
  // By lane, since which slot a strand has depends on the past.
  std::sort(out.begin() + first, out.end(), [&](Action a, Action b) {
    return std::pair{state.strands[StrandId{a.subject}].lane, a.kind} <
           std::pair{state.strands[StrandId{b.subject}].lane, b.kind};
  });
}

void list_settle(const Program& program, const State& state, std::vector<Action>& out) {
  if (is_enabled(program, state, {.kind = Kind::Settle})) out.push_back({.kind = Kind::Settle});
}

// Whoever has an action pending may not be quiet; with a new leader, anyone.
template <class Work>
void stirring(const Program& program, State& state, Sink& sink, Work work) {
  Run run{program, state, sink};
  const std::size_t before = sink.pending.size();
  const bool led = static_cast<bool>(state.world.leader);
  work(run);
  for (std::size_t i = before; i < sink.pending.size(); ++i) {
    if (const ClientId client = sink.pending[i].action.client) stir(state, client);
  }
  if (!led && state.world.leader) [[unlikely]] {
    for (const ClientId client : state.world.clients.ids()) stir(state, client);
  }
}

}  // namespace

State::State(const Program& program) : world{program.setup(), program.pool()} {
  strands.add({.stage = Strand::Stage::Ready});
  for (const ClientId client : world.clients.ids()) {
    progress.grow_to(client);
    is_stirred.grow_to(client);
    if (program.scripts() != nullptr) processes.grow_to(client);
  }
}

bool is_enabled(const Program& program, const State& state, Action action) {
  if (action.kind < Kind::Strand) return is_enabled(state.world, program.setup(), action);
  if (action.kind == Kind::Choose) return can_choose(state, action);
  if (action.kind == Kind::OwnEvents)
    return starts_open_expiry(program, state.strands[StrandId{action.subject}]);
  if (action.kind == Kind::Strand) {
    const Strand::Stage stage = state.strands[StrandId{action.subject}].stage;
    return (stage == Strand::Stage::Ready || stage == Strand::Stage::Sleeping) &&
           action == strand_action(program, state, {action.subject});
  }
  return main_strand_waits(state) && servers_are_quiet(state.world) &&
         std::all_of(state.stirred.begin(), state.stirred.end(),
                     [&](ClientId client) { return is_quiet(state, client); });
}

bool can_settle(State& state) {
  if (!main_strand_waits(state)) return false;
  for (; !state.stirred.empty(); state.stirred.pop_back()) {
    if (!is_quiet(state, state.stirred.back())) return false;
    state.is_stirred[state.stirred.back()] = 0;
  }
  return servers_are_quiet(state.world);
}

Millis due(const Program& program, const State& state, Action action) {
  if (action.kind < Kind::Strand) return due(state.world, program.setup(), action);
  if (action.kind == Kind::Strand) return state.strands[StrandId{action.subject}].wakes;
  const bool by_the_clock = action.kind == Kind::Settle ||
                            (action.kind == Kind::Choose &&
                             action == seeded_choice(program, state, action.client, option_of(action).slot));
  return by_the_clock ? state.world.now : kNever;
}

void list_enabled(const Program& program, const State& state, ClientId client, std::vector<Action>& out) {
  list_enabled(state.world, program.setup(), client, out);
  if (state.processes.has(client)) list_choices(state, client, out);
  list_strands(program, state, client, out);
  if (!client) list_settle(program, state, out);
}

std::vector<Action> enabled(const Program& program, const State& state) {
  std::vector<Action> actions;
  for (const ClientId client : state.world.clients.ids()) list_enabled(program, state, client, actions);
  list_enabled(program, state, {}, actions);
  return actions;
}

void apply(const Program& program, State& state, Action action, Sink& sink) {
  if (action.client) stir(state, action.client);
  stirring(program, state, sink, [action](Run& run) {
    if (action.is_models()) return apply(run.sim, action);
    if (action.kind == Kind::EventThread) return run_event_thread(run, {action.subject});
    if (action.kind == Kind::Application) return run_application(run, action.client);
    if (action.kind == Kind::Strand) return advance_strand(run, {action.subject});
    if (action.kind == Kind::OwnEvents) return advance_strand(run, {action.subject}, true);
    if (action.kind == Kind::Choose) return choose(run, action);
    settle(run);
  });
}

void force(const Program& program, State& state, Action action, Sink& sink) {
  if (const Millis when = due(program, state, action); when != kNever)
    state.world.now = std::max(state.world.now, when);
  apply(program, state, action, sink);
}

void strike(const Program& program, State& state, const Fault& fault, Sink& sink) {
  stirring(program, state, sink, [&](Run& run) { strike(run, fault); });
}

void start_inline(const Program& program, State& state, LaneId lane, Sink& sink) {
  stirring(program, state, sink,
           [lane](Run& run) { advance_strand(run, spawn_lane(run, lane, kMainStrand)); });
}

}  // namespace zksim
