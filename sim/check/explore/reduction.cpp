#include "sim/check/explore/reduction.h"

#include <algorithm>

#include "sim/program/run.h"
#include "sim/program/runner.h"

namespace zksim::search {
namespace {

using Kind = Action::Kind;

const Handle& handle_of(const World& world, ClientId client) {
  return world.handles[world.clients[client].handle];
}

template <class Predicate>
bool awaits(const Handle& handle, Predicate predicate) {
  return std::any_of(handle.pending_queue.begin(), handle.pending_queue.end(),
                     [&](const Packet& packet) { return predicate(packet.call); });
}

/// For a calm client: whether nothing that it has set going will change the state of its connection.
bool is_steady(const World& world, ClientId client) {
  const Handle& handle = handle_of(world, client);
  if (world.clients[client].handles.size() > 1 || world.clients[client].connections.size() > 1) return false;
  if (handle.phase == SendPhase::Ended) return handle.event_thread.ended;  // O9
  return handle.phase == SendPhase::Connected && !handle.closing && world.sessions[handle.session].alive &&
         world.connections[handle.connection].open_at_server &&
         !awaits(handle, [](const Call& call) { return call.lose_reply; });
}

/// For a steady client: whether its EventThread has work, or can get some without a further call.
bool expects_callback(const Handle& handle) {
  return handle.event_thread.busy || !handle.event_thread.waiting_events.empty() ||
         handle.watches.size() > 0 ||
         awaits(handle, [](const Call& call) { return call.async || call.watcher; });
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

// Nor will anyone else touch its connection or its session.
bool Reduction::is_calm(const Branch& branch, ClientId client) const {
  return rules_.threats(branch, client).empty() && is_spared(branch, client);
}

// A reply or a notification changes the tables and the back of the event queue, which no thread's turn reads.
bool Reduction::is_safe_delivery(const Branch& branch, Action action) const {
  if (action.kind != Kind::ToClient || survey_.fails_at_once) return false;
  const Response& next = branch.state.world.connections[ConnectionId{action.subject}].to_client.front();
  return next.kind == Response::Kind::Notification ||
         (next.kind == Response::Kind::Reply && next.op != Op::Close);
}

// The calls of a client's two threads race with each other, and with any change of its connection.
bool Reduction::is_safe_call(const Branch& branch, ClientId client) const {
  const Handle& handle = handle_of(branch.state.world, client);
  return is_steady(branch.state.world, client) && !(survey_.reacts && expects_callback(handle));
}

bool Reduction::is_safe_callback(const Branch& branch, Action action) const {
  const World& world = branch.state.world;
  if (!is_steady(world, action.client)) return false;
  const EventThread& events = world.handles[HandleId{action.subject}].event_thread;
  if (events.dying) return false;
  // Without reactions a callback only takes note, though a result's also changes lastRead.
  if (!survey_.reacts && !callbacks_can_interleave(branch) &&
      (events.busy || !events.waiting_events.front().result.data))
    return true;
  const Thread::State application = world.clients[action.client].application.state;
  return local_.size() == 1 && !facts(branch, action.client).steered &&
         (application == Thread::State::Idle || application == Thread::State::Waiting);
}

bool Reduction::is_safe_application(const Branch& branch, Action action) const {
  const World& world = branch.state.world;
  const Thread& thread = world.clients[action.client].application;
  const Handle& handle = handle_of(world, action.client);
  if (facts(branch, action.client).lanes > 1) return false;
  // A step that is over makes no call. Its lane's next steps are in line already, since starting them is
  // safe.
  if (thread.state == Thread::State::Returned && !survey_.scripted) {
    return !thread.result.data || !survey_.callbacks_read ||
           (is_steady(world, action.client) && !expects_callback(handle));
  }
  const bool awaited = !application_is_quiet(branch.state, action.client);
  return awaited && is_safe_call(branch, action.client);
}

bool Reduction::is_safe_start(const Branch& branch, Action action) const {
  if (facts(branch, action.client).lanes > 1 || facts(branch, action.client).steered) return false;
  const bool only_queues = branch.state.world.clients[action.client].application.state != Thread::State::Idle;
  return only_queues || is_safe_call(branch, action.client);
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

// Nobody will look at that server before the step ends, by when it has applied the transaction anyway.
bool Reduction::is_safe_commit(const Branch& branch, Action action) const {
  const World& world = branch.state.world;
  const ServerId server{action.subject};
  if (action.kind != Kind::Commit || survey_.reconnects || world.servers[server].lag > 0 ||
      server == world.leader)
    return false;
  for (const ClientId client : world.clients.ids()) {
    if (!is_calm(branch, client) || !is_steady(world, client)) return false;
    for (const ConnectionId connection : world.clients[client].connections) {
      if (world.connections[connection].server == server) return false;
    }
  }
  return true;
}

// It only takes note, and the thread cannot end any sooner for it: what ends the thread is queued behind it
// (O9).
bool Reduction::is_idle_callback(const Branch& branch, Action action) const {
  if (action.kind != Kind::EventThread || callbacks_can_interleave(branch)) return false;
  const EventThread& events = branch.state.world.handles[HandleId{action.subject}].event_thread;
  if (events.busy || events.dying) return false;
  const WatcherId watcher = events.waiting_events.front().watcher;
  return watcher && program_.reaction(watcher) == nullptr &&
         (!survey_.scripted || (watcher == kDefaultWatcher && !survey_.registers));
}

// A dead handle with nothing left to fail or to tell (X3).
bool Reduction::is_idle_wake(const Branch& branch, Action action) const {
  if (action.kind != Kind::Wake) return false;
  const Handle& handle = branch.state.world.handles[HandleId{action.subject}];
  if (handle.alive || handle.closing || !handle.pending_queue.empty() || !handle.outgoing_queue.empty())
    return false;
  return handle.phase == SendPhase::Cleaning ||
         (handle.event_thread.last_state == KeeperState::Expired &&
          program_.setup().behaviour.expires_itself && !survey_.removes);
}

// Of all the stages of reconnecting, only those that fail the queued calls care whether a call has been made
// yet.
bool Reduction::is_safe_reconnecting(const Branch& branch, Action action) const {
  const World& world = branch.state.world;
  if (action.kind == Kind::Wake) return world.handles[HandleId{action.subject}].phase == SendPhase::Sleeping;
  if (survey_.closes) return false;
  if (action.kind != Kind::ToClient) return action.kind == Kind::Dial;
  const Response::Kind next = world.connections[ConnectionId{action.subject}].to_client.front().kind;
  return next == Response::Kind::Close || (next == Response::Kind::Connected && !survey_.sees_sessions);
}

void Reduction::list_local(const Branch& branch, ClientId client) const {
  local_.clear();
  list_enabled(program_, branch.state, client, local_);
  std::erase_if(local_, is_remote);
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
    return is_idle_wake(branch, action) || (unstruck && is_idle_callback(branch, action)) ||
           (spared && is_safe_delivery(branch, action)) ||
           (calm && (is_safe_reconnecting(branch, action) || is_safe_for_calm(branch, action)));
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
