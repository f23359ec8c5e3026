#pragma once

#include <vector>

#include "sim/program/run.h"

// All that a driver needs: what can happen in a state, when it would by the clock, and making it happen.
namespace zksim {

/// Whether the action can happen, times aside. A new state has one: its main strand's, which builds the tree
/// and opens the handles.
[[nodiscard]] bool is_enabled(const Program& program, const State& state, Action action);
/// When an enabled action happens by the clock, which may be past or kNever.
[[nodiscard]] Millis due(const Program& program, const State& state, Action action);

/// The enabled actions that concern one client, or with none the servers and the strands of no client, in
/// a stable order.
void list_enabled(const Program& program, const State& state, ClientId client, std::vector<Action>& out);
/// Every enabled action. Timeouts are among them only while a fault keeps pings from going through.
[[nodiscard]] std::vector<Action> enabled(const Program& program, const State& state);

/// Makes an enabled action happen at `state.world.now`. Throws PlayError.
void apply(Run& run, Action action);

/// Applies an action out of turn, as a schedule does. The clock moves on to its due time, if that lies ahead.
void force(const Program& program, State& state, Action action, Sink& sink);

/// Injects a fault that is no step of the scenario, with the same effect as a schedule's inline step.
void inject_fault(const Program& program, State& state, const Fault& fault, Sink& sink);

/// Starts a schedule's inline step (Instruction::schedule).
void start_inline(const Program& program, State& state, LaneId lane, Sink& sink);

/// Whether Action::Kind::Settle is enabled, at a cost that does not grow with the number of clients.
[[nodiscard]] bool can_settle(State& state);
/// Whether a top-level step has settled, and the next has not started.
[[nodiscard]] bool is_between_steps(const State& state);
/// Whether Action::Kind::Settle, when it comes, ends the top-level step.
[[nodiscard]] bool settling_ends_step(const Program& program, const State& state);

}  // namespace zksim
