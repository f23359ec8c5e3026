// How far faults can reach a client, and so which of the rules for safe actions apply to it.
#include "sim/check/explore/reduction.h"

#include <algorithm>

#include "sim/program/run.h"
#include "sim/program/runner.h"

namespace zksim::search {
namespace {

using Kind = Action::Kind;

template <class Predicate>
bool awaits(const Handle& handle, Predicate predicate) {
  return std::ranges::any_of(handle.packets.pending(),
                             [&](const Packet& packet) { return predicate(packet.call); });
}

bool strikes(const Program& program, StepId id, ClientId client) {
  const Instruction& step = program[id];
  const Op op = step.source->op;
  if (names_server(op)) return true;
  if (names_client(op))
    return !runs_on_thread(op) && client.index - step.clients.first.index < step.clients.count;
  return std::any_of(step.steps.begin(), step.steps.end(),
                     [&](StepId inner) { return strikes(program, inner, client); });
}

}  // namespace

// For a calm client: whether nothing that it has set going will change the state of its connection.
bool Reduction::is_steady(const World& world, ClientId client) {
  const Handle& handle = handle_of(world, client);
  if (world.clients[client].handles.size() > 1 || world.clients[client].connections.size() > 1) return false;
  if (handle.phase == SendPhase::Ended) return handle.event_thread.ended;  // O9
  return handle.phase == SendPhase::Connected && !handle.closing && world.sessions[handle.session].alive &&
         world.connections[handle.connection].open_at_server &&
         !awaits(handle, [](const Call& call) { return call.lose_reply; });
}

// For a steady client: whether its EventThread has work, or can get some without a further call.
bool Reduction::expects_callback(const Handle& handle) {
  return handle.event_thread.busy || !handle.event_thread.waiting_events.empty() ||
         handle.watches.size() > 0 ||
         awaits(handle, [](const Call& call) { return call.async || call.watcher; });
}

// Whether one of the scenario's own is still to come in this step.
bool Reduction::awaits_fault(const Branch& branch, ClientId client) const {
  if (!facts(branch, client).struck) return false;
  const auto strikes_client = [&](StepId step) { return strikes(program_, step, client); };
  return std::any_of(branch.state.strands.begin(), branch.state.strands.end(), [&](const Strand& strand) {
    if (!strand.frames.empty() && strikes_client(strand.frames.front().repeat)) return true;
    if (!strand.lane) return false;
    const Lane& lane = program_[strand.lane];
    return (!lane.client || lane.client == client) &&
           std::any_of(lane.steps.begin() + strand.next, lane.steps.end(), strikes_client);
  });
}

// Whatever is on its way to the client will arrive.
bool Reduction::is_spared(const Branch& branch, ClientId client) const {
  const auto losing = Flags<FaultKind>::of(FaultKind::Cut, FaultKind::Lose, FaultKind::Pause);
  return (rules_.threats(branch, client) & losing).empty() && !awaits_fault(branch, client) &&
         !branch.state.world.clients[client].paused && !MoveRules::can_time_out(branch, client);
}

bool Reduction::is_calm(const Branch& branch, ClientId client) const {
  return rules_.threats(branch, client).empty() && is_spared(branch, client);
}

bool Reduction::is_safe_for_calm(const Branch& branch, Action action) const {
  const World& world = branch.state.world;
  switch (action.kind) {
    case Kind::Strand:
      return is_safe_start(branch, action);
    case Kind::Application:
      return is_safe_application(branch, action);
    case Kind::EventThread:
      return is_safe_callback(branch, action);
    case Kind::ToClient:
    case Kind::Wake:
    case Kind::Dial:
      // The SendThread is alone, and the step waits for it.
      return local_.size() == 1 && !facts(branch, action.client).steered &&
             world.clients[action.client].handles.size() == 1;
    default:
      return false;
  }
}

void Reduction::list_local(const Branch& branch, ClientId client) const {
  local_.clear();
  list_enabled(program_, branch.state, client, local_);
  std::erase_if(local_, [&](Action action) {
    return is_remote(action) && !(is_safe_connect(branch, action) && is_calm(branch, client));
  });
}

std::optional<Action> Reduction::safe_action(const Branch& branch, ClientId client) const {
  if (!client && branch.state.world.servers.size() == 1) return std::nullopt;
  list_local(branch, client);
  if (local_.empty()) return std::nullopt;
  const bool unstruck = client && !awaits_fault(branch, client);
  const bool spared = unstruck && is_spared(branch, client);
  const bool calm = spared && rules_.threats(branch, client).empty();
  const auto is_safe = [&](Action action) {
    if (!client) return is_safe_commit(branch, action);
    return action.kind == Kind::ToServer || is_idle_wake(branch, action) ||
           (unstruck && (is_idle_callback(branch, action) || is_private_turn(branch, action))) ||
           (spared && is_safe_delivery(branch, action)) ||
           (calm && (is_safe_reconnecting(branch, action) ||
                     (is_safe_for_calm(branch, action) && reach(branch, action) != Reach::All)));
  };
  // From the back, so that a lane's starts come before its thread's turns.
  const auto safe = std::find_if(local_.rbegin(), local_.rend(), is_safe);
  return safe != local_.rend() ? std::optional{*safe} : std::nullopt;
}

bool Reduction::can_go_first(const Branch& branch, ClientId client) const {
  if (facts(branch, client).steered || !is_calm(branch, client)) return false;
  list_local(branch, client);
  const auto has = [&](Kind kind) {
    return std::any_of(local_.begin(), local_.end(), [&](Action action) { return action.kind == kind; });
  };
  const bool only_sleeps =
      local_.size() == 1 && has(Kind::Application) && application_is_quiet(branch.state, client);
  if (local_.empty() || only_sleeps) return false;
  const World& world = branch.state.world;
  return !handle_of(world, client).connection || has(Kind::ToClient) ||
         (has(Kind::Application) && has(Kind::EventThread) && is_steady(world, client) &&
          !survey_.fails_at_once);
}

bool Reduction::will_read_again(const Branch& branch, ClientId client, PathId path) const {
  const World& world = branch.state.world;
  const auto reads = [&](const Call& call) { return call.op == Op::GetData && call.path == path; };
  return !survey_.deletes && world.servers.size() == 1 && awaits(handle_of(world, client), reads) &&
         is_calm(branch, client) && is_steady(world, client);
}

}  // namespace zksim::search
