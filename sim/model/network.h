#pragma once

#include "sim/model/sim.h"

// What lies between SendThread and server: links, and the pings and timers that guard them.
namespace zksim {

// network.cpp
/// The last packet of the queue sets out, or is lost.
void transmit(Sim& sim, ConnectionId id, Fifo<Request>& queue);
void transmit(Sim& sim, ConnectionId id, Fifo<Response>& queue);
[[nodiscard]] inline Fifo<Request>& way_of(Connection& connection, const Request& /*packet*/) {
  return connection.to_server;
}
[[nodiscard]] inline Fifo<Response>& way_of(Connection& connection, const Response& /*packet*/) {
  return connection.to_client;
}
/// Sends a Request or a Response. `tell` is called with it on the link, before it can be lost.
template <class Message, class Tell>
[[gnu::always_inline]] inline void send(Sim& sim, ConnectionId id, Message&& message, Tell tell) {
  Fifo<Message>& queue = way_of(sim.world.connections[id], message);
  Message& sent = queue.push(std::forward<Message>(message));
  sent.sent = sim.world.now;
  tell(sent);
  transmit(sim, id, queue);
}
template <class Message>
void send(Sim& sim, ConnectionId id, Message&& message) {
  send(sim, id, std::forward<Message>(message), [](const Message& /*sent*/) {});
}
/// The next packet arrives. It stays where it is until the other end sends.
[[nodiscard]] const Request& take_request(Sim& sim, ConnectionId id);
[[nodiscard]] const Response& take_response(Sim& sim, ConnectionId id);
/// Loses what is on its way, but for what already lies in a paused client's socket.
void drop_in_flight(Sim& sim, ConnectionId id, Reason reason);
/// One end closes its socket. The other learns of it if the link lets it.
void close_at_client(Sim& sim, ConnectionId id);
void close_at_server(Sim& sim, ConnectionId id, Reason reason);

// wire.cpp
/// P10.
[[nodiscard]] bool is_too_large(const Request& request, const Pool& pool);
[[nodiscard]] bool is_too_large(const Response& response, const Pool& pool);
/// What a caller is shown of a result in a narrated run: the first few children, or the path made.
[[nodiscard]] TextId narrate_result(Sim& sim, ClientId client, const Result& result);
[[nodiscard]] inline TextId shown_data(Sim& sim, ClientId client, const Result& result) {
  return sim.sink.narrated() ? narrate_result(sim, client, result) : result.data;
}
/// Tells ReplySent or ReplyReceived.
void tell_reply(Sim& sim, ConnectionId id, EventKind kind, const Response& reply, PathId path);

// heartbeat.cpp. An idle client's pings are no actions: they are worked out when something depends on them.
[[nodiscard]] bool pings_arrive(const World& world, const Handle& handle);
[[nodiscard]] bool pings_are_answered(const World& world, const Handle& handle);
[[nodiscard]] bool is_kept_alive(const World& world, SessionId session);
void tell_pings(Sim& sim, HandleId handle);
/// Due before a handle sends or receives, and before anything changes whether its pings go through.
inline void account_pings(Sim& sim, HandleId handle) {
  if (sim.world.now >= sim.world.handles[handle].next_ping) [[unlikely]]
    tell_pings(sim, handle);
}
/// K4: the connected SendThread has woken, and works out its next ping.
void plan_ping(Handle& handle, Millis now);
/// K7: a packet of the connection's session has reached its server.
void touch(Sim& sim, Connection& connection, Millis when);

// actions.cpp
/// Makes an action pending at its due time, if it is enabled.
void arm(Sim& sim, Action action);
/// Arms all that concern the client or, with none, the servers.
void arm_all(Sim& sim, ClientId client);

}  // namespace zksim
