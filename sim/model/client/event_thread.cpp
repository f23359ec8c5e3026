// One queue of callbacks, run one at a time (O1, O6).
#include "sim/model/client/rules.h"

namespace zksim {
namespace {

[[gnu::always_inline]] inline void tell_callback(Sim& sim, HandleId id, EventKind kind) {
  const Callback& callback = sim.world.handles[id].event_thread.running;
  sim.tell(id, {.kind = kind,
                .path = callback.path,
                .watcher = callback.watcher,
                .data = shown_data(sim, sim.world.handles[id].client, callback.result),
                .version = callback.result.stat.version,
                .op = callback.op,
                .code = callback.result.code,
                .type = callback.type,
                .state = callback.state,
                .async = !callback.watcher,
                .on_event_thread = true,
                .repeat = callback.any_order});
}

}  // namespace

// O9 runs a result inline once the EventThread has ended. Its queue is empty then, so it serves for that too.
void queue_result(Sim& sim, HandleId id, const Call& call, const Result& result) {
  EventThread& events = sim.world.handles[id].event_thread;
  events.last_batch = 0;
  enqueue(sim, id, {.op = call.op, .path = call.path, .context = call.context, .result = result});
  sim.tell(id, {.kind = EventKind::ResultQueued,
                .reason = events.ended ? Reason::Dead : Reason::None,
                .path = call.path,
                .op = call.op,
                .code = result.code,
                .async = true});
}

void queue_event_of_death(Handle& handle) {
  EventThread& events = handle.event_thread;
  events.dying = true;
  if (!events.busy && events.waiting_events.empty()) events.ended = true;
}

void begin_callback(Sim& sim, HandleId id) {
  Handle& handle = sim.world.handles[id];
  EventThread& events = handle.event_thread;
  events.running = std::move(events.waiting_events.take());
  events.busy = true;
  events.started = events.thread.wakes = sim.world.now;
  events.thread.state = Thread::State::Ready;
  if (const TextId data = events.running.result.data)
    sim.world.clients[handle.client].last_read[events.running.path] = data;
  tell_callback(sim, id, EventKind::CallbackStarted);
}

void end_callback(Sim& sim, HandleId id) {
  Handle& handle = sim.world.handles[id];
  EventThread& events = handle.event_thread;
  events.busy = false;
  events.thread.state = Thread::State::Idle;
  tell_callback(sim, id, EventKind::CallbackEnded);
  if (!events.waiting_events.empty())
    return sim.pend(Action::Kind::EventThread, handle.client, id, sim.world.now);
  if (!events.dying) return;
  events.ended = true;
  retire_handles(sim.world, handle.client);
}

}  // namespace zksim
