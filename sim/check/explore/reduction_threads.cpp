// The safe turns of application threads and EventThreads.
#include <algorithm>

#include "sim/check/explore/reduction.h"
#include "sim/program/scripted.h"

namespace zksim::search {

namespace {
using Kind = Action::Kind;
}

bool Reduction::only_takes_note(const Branch& branch, ClientId client, WatcherId watcher) const {
  if (!watcher || program_.reaction(watcher) != nullptr) return false;
  return !survey_.scripted ||
         (watcher == kDefaultWatcher ? !survey_.registers
                                     : is_latched(branch.state.processes[client], watcher));
}

// Once the EventThread has ended it is told of nothing more, so until then it matters when it does (O9).
bool Reduction::can_end_thread(const Branch& branch, Action action) const {
  const Handle& handle = branch.state.world.handles[HandleId{action.subject}];
  const EventThread& events = handle.event_thread;
  return events.dying && events.waiting_events.size() < 2 &&
         (handle.phase != SendPhase::Ended || survey_.removes);
}

// It only takes note, and the thread cannot end any sooner for it: what ends the thread is queued behind it
// (O9).
bool Reduction::is_idle_callback(const Branch& branch, Action action) const {
  if (action.kind != Kind::EventThread || callbacks_can_interleave(branch)) return false;
  const EventThread& events = branch.state.world.handles[HandleId{action.subject}].event_thread;
  return !events.busy && !can_end_thread(branch, action) &&
         only_takes_note(branch, action.client, events.waiting_events.front().watcher);
}

// Whether a callback that does something is under way, or can come about without a further call. Any turn
// may register a default watcher.
bool Reduction::may_react(const Branch& branch, ClientId client) const {
  if (!survey_.scripted || survey_.has_reactions || survey_.registers) return survey_.reacts;
  const World& world = branch.state.world;
  const Process& process = branch.state.processes[client];
  const auto has_result = [&](HandleId id) {
    const Handle& handle = world.handles[id];
    const auto is_async = [](const Packet& packet) { return packet.call.async; };
    const Fifo<Callback>& events = handle.event_thread.waiting_events;
    return handle.event_thread.busy ||
           std::any_of(events.begin(), events.end(), [](const Callback& event) { return !event.watcher; }) ||
           std::ranges::any_of(handle.packets.all(), is_async);
  };
  const std::vector<HandleId>& handles = world.clients[client].handles;
  return process.watchers.size() > process.latched.size() ||
         std::any_of(handles.begin(), handles.end(), has_result);
}

Reach Reduction::reach(const Branch& branch, Action action) const {
  const bool is_turn = survey_.scripted && action.client && !action.is_models();
  return is_turn ? reach_of(program_, branch.state, action, scratch_) : Reach::Client;
}

// No other thread of the client can be in its script before this one has had its turn.
bool Reduction::is_alone_in_script(const Branch& branch, Action action) const {
  const Client& client = branch.state.world.clients[action.client];
  if (action.kind == Kind::Application)
    return !application_is_quiet(branch.state, action.client) && !may_react(branch, action.client);
  return action.kind == Kind::EventThread && client.handles.size() == 1 && !can_end_thread(branch, action) &&
         client.application.state == Thread::State::Waiting && script_is_parked(branch.state, action.client);
}

// A turn that makes no call cares nothing for the connection, nor for any fault but a kill.
bool Reduction::is_private_turn(const Branch& branch, Action action) const {
  const ClientFacts& known = facts(branch, action.client);
  return survey_.scripted && known.lanes <= 1 && !known.steered && is_alone_in_script(branch, action) &&
         reach(branch, action) == Reach::Script;
}

// The calls of a client's two threads race with each other, and with any change of its connection.
bool Reduction::is_safe_call(const Branch& branch, ClientId client) const {
  const Handle& handle = handle_of(branch.state.world, client);
  return is_steady(branch.state.world, client) && !(expects_callback(handle) && may_react(branch, client));
}

bool Reduction::is_safe_callback(const Branch& branch, Action action) const {
  const World& world = branch.state.world;
  if (!is_steady(world, action.client)) return false;
  const EventThread& events = world.handles[HandleId{action.subject}].event_thread;
  if (events.dying) return false;
  // Without reactions a callback only takes note, though a result's also changes lastRead.
  if (!survey_.reacts && !callbacks_can_interleave(branch) &&
      (events.busy || !events.waiting_events.front().result().data))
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

}  // namespace zksim::search
