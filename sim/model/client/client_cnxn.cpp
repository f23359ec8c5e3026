// A handle's connections, from its first attempt to its end: the loop of SendThread.run.
#include "sim/model/client/rules.h"

namespace zksim {
namespace {

constexpr Millis kCleanupSleep = 100;  // K5
constexpr Millis kSpinDelay = 1'000;   // K6
constexpr std::uint32_t kJitter = 1'000;

void enter(Sim& sim, HandleId id, SendPhase phase, Millis sleep = 0) {
  Handle& handle = sim.world.handles[id];
  handle.phase = phase;
  handle.phase_began = sim.world.now;
  handle.sleep = sleep;
  handle.next_ping = kNever;
  using enum Action::Kind;
  for (const Action::Kind kind : {GiveUp, Wake, Dial, Timeout}) arm(sim, {kind, handle.client, id.index});
}

// Leaves for `phase` without the connection, which `event` may tell of first.
void hang_up(Sim& sim, HandleId id, SendPhase phase, Event&& event) {
  account_pings(sim, id);
  Handle& handle = sim.world.handles[id];
  const ConnectionId connection = std::exchange(handle.connection, {});
  handle.set_watches.clear();
  handle.overslept = false;
  enter(sim, id, phase, kCleanupSleep);
  event.server = handle.server;
  event.connection = connection;
  sim.tell(id, Event{event});
  if (connection) close_at_client(sim, connection);
}

void end_handle(Sim& sim, HandleId id, SendPhase phase, Reason reason) {
  sim.world.handles[id].alive = false;
  hang_up(sim, id, phase, {.kind = EventKind::HandleEnded, .reason = reason});
}

// K5, K6.
void sleep_before_attempt(Sim& sim, HandleId id) {
  Handle& handle = sim.world.handles[id];
  handle.server = ServerId{(handle.server.index + 1) % sim.setup.servers};
  const std::uint64_t draw = sim.setup.clients[handle.client].name_hash + handle.attempts;
  const Millis spin = handle.server == handle.last_host ? kSpinDelay : 0;
  enter(sim, id, SendPhase::Sleeping,
        spin + (handle.reached_server ? jitter(sim.setup.seed, draw, kJitter) : 0));
}

// L1. Failing a closeSession lets its caller mark the handle CLOSED.
void clean_and_notify(Sim& sim, HandleId id) {
  const Handle& handle = sim.world.handles[id];
  fail_packets(sim, id);
  if (!handle.alive) return enter(sim, id, SendPhase::Ending, kCleanupSleep);
  queue_state_event(sim, id, KeeperState::Disconnected);
  if (handle.closing) return end_handle(sim, id, SendPhase::Ending, Reason::Closing);
  sleep_before_attempt(sim, id);
}

// X3 to X6: what follows the loop.
void end_send_thread(Sim& sim, HandleId id) {
  Handle& handle = sim.world.handles[id];
  fail_packets(sim, id);
  if (handle.alive) end_handle(sim, id, SendPhase::Ended, Reason::Closing);
  handle.phase = SendPhase::Ended;
  const bool closed = handle.closing || !sim.setup.behaviour.expires_itself;
  queue_state_event(sim, id, closed ? KeeperState::Closed : KeeperState::Expired);
  queue_event_of_death(handle);
  for (const ThreadId closer : std::exchange(handle.closers, {})) {
    sim.world.thread(closer).result = {};
    wake(sim, closer, Thread::State::Returned, sim.world.now);
  }
  retire_handles(sim.world, handle.client);
}

}  // namespace

void start_attempt(Sim& sim, HandleId id) {
  Handle& handle = sim.world.handles[id];
  ++handle.attempts;
  enter(sim, id, SendPhase::Dialing);
  sim.tell(id, {.kind = EventKind::AttemptStarted, .server = handle.server});
}

void finish_dial(Sim& sim, HandleId id) {
  Handle& handle = sim.world.handles[id];
  Client& client = sim.world.clients[handle.client];
  if (client.link == Link::Cut || !sim.world.servers[handle.server].running) {
    return lose_connection(sim, id, Reason::Refused);
  }
  const Millis now = sim.world.now;
  handle.connection = sim.world.connections.add(
      {.client = handle.client, .handle = id, .server = handle.server, .last_io = now});
  client.connections.push_back(handle.connection);
  handle.reached_server = true;
  handle.last_sent = handle.last_heard = now;  // K9
  handle.set_watches = batch_watches(sim, handle);
  enter(sim, id, SendPhase::Handshaking);
  send(sim, handle.connection,
       Request{.kind = Request::Kind::Connect,
               .op = Op::Connect,
               .session = handle.session,
               .last_zxid = handle.last_zxid},
       [&](const auto& /*sent*/) {
         sim.tell(id, {.kind = EventKind::ConnectSent,
                       .server = handle.server,
                       .connection = handle.connection,
                       .session = handle.session,
                       .zxid = handle.last_zxid});
       });
}

void on_connected(Sim& sim, HandleId id, SessionId session) {
  Handle& handle = sim.world.handles[id];
  const bool again = static_cast<bool>(std::exchange(handle.session, session));
  handle.timeout = sim.world.sessions[session].timeout;
  handle.ping_period = std::max<Millis>(1, handle.read_timeout() / 2);
  handle.last_host = handle.server;
  enter(sim, id, SendPhase::Connected);
  sim.tell(handle.connection, {.kind = EventKind::Connected, .repeat = again, .amount = handle.timeout});
  queue_state_event(sim, id, KeeperState::SyncConnected);
  send_packets(sim, id);
}

// X3.
void on_expired(Sim& sim, HandleId id) {
  Handle& handle = sim.world.handles[id];
  end_handle(sim, id, handle.closing ? SendPhase::Ending : SendPhase::Cleaning, Reason::ToldExpired);
  queue_state_event(sim, id, KeeperState::Expired);
  queue_event_of_death(handle);
}

void lose_connection(Sim& sim, HandleId id, Reason reason) {
  const SendPhase next = sim.world.handles[id].closing ? SendPhase::Ending : SendPhase::Cleaning;
  hang_up(sim, id, next, {.kind = EventKind::ConnectionLost, .reason = reason});
}

void end_sleep(Sim& sim, HandleId id) {
  const SendPhase phase = sim.world.handles[id].phase;
  if (phase == SendPhase::Sleeping) return start_attempt(sim, id);
  if (phase == SendPhase::Cleaning) return clean_and_notify(sim, id);
  end_send_thread(sim, id);
}

// X4.
void give_up(Sim& sim, HandleId id) {
  end_handle(sim, id, sim.world.handles[id].closing ? SendPhase::Ending : SendPhase::Cleaning,
             Reason::GaveUp);
}

void finish_closing(Sim& sim, HandleId id) { end_handle(sim, id, SendPhase::Ending, Reason::Closing); }

void kill_handle(Sim& sim, HandleId id) {
  Handle& handle = sim.world.handles[id];
  handle.outgoing_queue = {};
  handle.pending_queue = {};
  handle.closers.clear();
  handle.event_thread = {.dying = true, .ended = true};
  end_handle(sim, id, SendPhase::Ended, Reason::Killed);
}

void retire_handles(World& world, ClientId id) {
  Client& client = world.clients[id];
  std::erase_if(client.handles, [&](HandleId old) {
    Handle& handle = world.handles[old];
    const EventThread& events = handle.event_thread;
    const bool done = old != client.handle && handle.phase == SendPhase::Ended && !events.busy &&
                      events.waiting_events.empty();
    if (done) handle.watches = {};
    return done;
  });
}

}  // namespace zksim
