// The safe actions of SendThreads and servers.
#include "sim/check/explore/reduction.h"

namespace zksim::search {

namespace {
using Kind = Action::Kind;
}

// A reply or a notification changes the tables and the back of the event queue, which no thread's turn reads.
bool Reduction::is_safe_delivery(const Branch& branch, Action action) const {
  if (action.kind != Kind::ToClient || survey_.fails_at_once) return false;
  const Response& next = branch.state.world.connections[ConnectionId{action.subject}].to_client.front();
  return next.kind == Response::Kind::Notification ||
         (next.kind == Response::Kind::Reply && next.op != Op::Close);
}

// A dead handle with nothing left to fail or to tell (X3).
bool Reduction::is_idle_wake(const Branch& branch, Action action) const {
  if (action.kind != Kind::Wake) return false;
  const Handle& handle = branch.state.world.handles[HandleId{action.subject}];
  if (handle.alive || handle.closing || !handle.packets.all().empty()) return false;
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

// With no fault to come, the answer is the same whenever a serving server gives it. A new session takes a
// zxid and an id, which only few scenarios can see.
bool Reduction::is_safe_connect(const Branch& branch, Action action) const {
  const World& world = branch.state.world;
  if (action.kind != Kind::ToServer) return false;
  const Connection& connection = world.connections[ConnectionId{action.subject}];
  const Request& request = connection.to_server.front();
  const Server& server = world.servers[connection.server];
  if (request.kind != Request::Kind::Connect || !server.serving || request.last_zxid > server.applied ||
      survey_.closes || world.clients[action.client].connections.size() > 1)
    return false;
  return request.session || (world.servers.size() == 1 && server.lag == 0 && server.commits.empty() &&
                             !survey_.sees_zxids && !survey_.sees_sessions);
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

}  // namespace zksim::search
