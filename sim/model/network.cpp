#include "sim/model/network.h"

namespace zksim {
namespace {

using enum Action::Kind;

[[gnu::noinline]] void tell_lost(Sim& sim, ConnectionId id, const Request& request, Reason reason) {
  if (request.kind == Request::Kind::Close) return;
  sim.tell(id, {.kind = EventKind::MessageLost,
                .reason = reason,
                .path = request.path,
                .xid = request.xid,
                .op = request.op});
}

[[gnu::noinline]] void tell_lost(Sim& sim, ConnectionId id, const Response& response, Reason reason) {
  if (response.kind == Response::Kind::Close) return;
  sim.tell(id, {.kind = EventKind::MessageLost,
                .reason = reason,
                .path = response.path,
                .xid = response.xid,
                .zxid = response.zxid,
                .op = response.op,
                .type = response.type,
                .repeat = true});
}

template <class Message>
void lose_all(Sim& sim, ConnectionId id, Fifo<Message>& queue, Reason reason) {
  while (!queue.empty()) tell_lost(sim, id, queue.pop(), reason);
}

// Only the head of a queue is pending.
template <class Message>
void pend_head(Sim& sim, ConnectionId id, const Fifo<Message>& queue, Action::Kind kind) {
  const ClientId client = sim.world.connections[id].client;
  sim.pend(kind, client, id, queue.front().sent + sim.setup.clients[client].latency);
}

template <class Message>
void set_out(Sim& sim, ConnectionId id, Fifo<Message>& queue, bool heard, Action::Kind kind) {
  const Link link = sim.world.clients[sim.world.connections[id].client].link;
  if (link == Link::Silent || link == Link::Cut || !heard) [[unlikely]] {
    const Reason reason = link == Link::Silent ? Reason::Silent
                          : link == Link::Cut  ? Reason::Cut
                                               : Reason::PeerClosed;
    return tell_lost(sim, id, queue.pop_back(), reason);
  }
  if (queue.size() == 1) pend_head(sim, id, queue, kind);
}

template <class Message>
const Message& take(Sim& sim, ConnectionId id, Fifo<Message>& queue, Action::Kind kind) {
  const Message& message = queue.take();
  if (!queue.empty()) pend_head(sim, id, queue, kind);
  return message;
}

// From here on no pings keep the connection or its session alive.
void after_closing(Sim& sim, ConnectionId id) {
  Connection& connection = sim.world.connections[id];
  const ClientId client = connection.client;
  if (!connection.open_at_client && !connection.open_at_server) {
    std::erase(sim.world.clients[client].connections, id);
  }
  arm(sim, {Idle, client, id.index});
  arm(sim, {Timeout, client, connection.handle.index});
  if (connection.session) arm(sim, {Expiry, client, connection.session.index});
}

}  // namespace

void transmit(Sim& sim, ConnectionId id, Fifo<Request>& queue) {
  set_out(sim, id, queue, sim.world.connections[id].open_at_server, ToServer);
}

void transmit(Sim& sim, ConnectionId id, Fifo<Response>& queue) {
  Connection& connection = sim.world.connections[id];
  connection.last_io = sim.world.now;
  if (connection.doomed && connection.open_at_server)
    return tell_lost(sim, id, queue.pop_back(), Reason::ToldExpired);
  set_out(sim, id, queue, connection.open_at_client, ToClient);
}

const Request& take_request(Sim& sim, ConnectionId id) {
  return take(sim, id, sim.world.connections[id].to_server, ToServer);
}

const Response& take_response(Sim& sim, ConnectionId id) {
  return take(sim, id, sim.world.connections[id].to_client, ToClient);
}

void drop_in_flight(Sim& sim, ConnectionId id, Reason reason) {
  Connection& connection = sim.world.connections[id];
  lose_all(sim, id, connection.to_server, reason);
  if (!sim.world.clients[connection.client].paused) lose_all(sim, id, connection.to_client, reason);
}

[[gnu::noinline]] void close_at_client(Sim& sim, ConnectionId id) {
  Connection& connection = sim.world.connections[id];
  connection.open_at_client = false;
  lose_all(sim, id, connection.to_client, Reason::PeerClosed);
  send(sim, id, Request{.kind = Request::Kind::Close});
  after_closing(sim, id);
}

[[gnu::noinline]] void close_at_server(Sim& sim, ConnectionId id, Reason reason) {
  Connection& connection = sim.world.connections[id];
  connection.open_at_server = false;
  connection.stalled = false;
  connection.waiting.clear();
  sim.tell(id, {.kind = EventKind::ConnectionClosed, .reason = reason});
  lose_all(sim, id, connection.to_server, Reason::PeerClosed);
  const Reason told = reason == Reason::ReplyLost ? reason : Reason::PeerClosed;
  if (reason != Reason::Cut) send(sim, id, Response{.kind = Response::Kind::Close, .reason = told});
  after_closing(sim, id);
}

}  // namespace zksim
