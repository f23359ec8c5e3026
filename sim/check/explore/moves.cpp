#include "sim/check/explore/moves.h"

#include <algorithm>

#include "sim/program/runner.h"

namespace zksim::search {
namespace {

using Kind = Action::Kind;

bool write_reply_is_on_its_way(const Connection& connection) {
  return std::any_of(connection.to_client.begin(), connection.to_client.end(), [](const Response& response) {
    return response.kind == Response::Kind::Reply && is_write(response.op);
  });
}

bool owns_a_node(const World& world, SessionId session) {
  const std::vector<PathId>& paths = world.sessions[session].ephemerals;
  return std::any_of(paths.begin(), paths.end(), [&](PathId path) {
    const DataNode* node = world.tree.find(path);
    return node != nullptr && node->stat.ephemeral_owner == session;
  });
}

// The read timeout is shorter than the session's, so a running client notices before its server does (G11).
bool has_noticed(const World& world, HandleId id) {
  const Handle& handle = world.handles[id];
  return world.clients[handle.client].paused || !handle.alive ||
         handle.event_thread.last_state != KeeperState::SyncConnected;
}

}  // namespace

bool MoveRules::is_in_trouble(const Branch& branch, ClientId id) {
  const World& world = branch.state.world;
  const Client& client = world.clients[id];
  if (client.link != Link::Up) return true;
  if (client.paused && !branch.owes_resume(id)) return true;
  // A ping is due a third of the timeout before the read timeout, so a shorter lag cannot hold it up for long
  // enough.
  const Millis harmless_lag = world.handles[client.handle].timeout / 4;
  std::size_t running = 0;
  for (const Server& server : world.servers) {
    if (server.lag > harmless_lag) return true;
    running += server.running ? 1 : 0;
  }
  return 2 * running <= world.servers.size();
}

void MoveRules::note_trouble(Branch& branch) const {
  const World& world = branch.state.world;
  std::erase_if(branch.shaken, [&](HandleId id) {
    const Handle& handle = world.handles[id];
    return !handle.alive || (handle.phase == SendPhase::Connected && !handle.overslept &&
                             world.connections[handle.connection].open_at_server);
  });
  const IdVector<ClientId, ClientFacts>& clients = survey_.steps[branch.step()].clients;
  for (const ClientId id : clients.ids()) {
    const HandleId handle = world.clients[id].handle;
    if (clients[id].struck && world.handles[handle].alive && !branch.is_shaken(id) &&
        is_in_trouble(branch, id))
      branch.shaken.push_back(handle);
  }
}

bool MoveRules::can_time_out(const Branch& branch, ClientId client) {
  return is_in_trouble(branch, client) || branch.is_shaken(client);
}

bool MoveRules::allows(const Branch& branch, Action action) {
  const World& world = branch.state.world;
  switch (action.kind) {
    case Kind::Timeout:
    case Kind::GiveUp:
      return can_time_out(branch, action.client);
    case Kind::Idle:
      return can_time_out(branch, action.client) &&
             has_noticed(world, world.connections[ConnectionId{action.subject}].handle);
    case Kind::Expiry: {
      const HandleId handle = world.sessions[SessionId{action.subject}].handle;
      return !world.handles[handle].alive ||
             (can_time_out(branch, action.client) && has_noticed(world, handle));
    }
    case Kind::Settle:
      return branch.paused.empty();
    default:
      return true;
  }
}

void MoveRules::list_faults(const Branch& branch, ClientId id, std::vector<Move>& moves) const {
  const Flags<FaultKind> kinds = threats(branch);
  const World& world = branch.state.world;
  const Client& client = world.clients[id];
  const Handle& handle = world.handles[client.handle];
  const auto add = [&](Move::Kind kind) { moves.push_back({kind, {.client = id}}); };
  if (handle.connection && client.link == Link::Up &&
      (kinds.has(FaultKind::Cut) ||
       (kinds.has(FaultKind::Lose) && write_reply_is_on_its_way(world.connections[handle.connection])))) {
    add(Move::Kind::Cut);
  }
  if (!handle.alive || !handle.session || !world.sessions[handle.session].alive || !world.leader) return;
  if (kinds.has(FaultKind::Expire)) add(Move::Kind::Expire);
  if (kinds.has(FaultKind::Expire) && owns_a_node(world, handle.session))
    add(Move::Kind::ExpireWithOwnEvents);
  if (kinds.has(FaultKind::Pause) && !client.paused) add(Move::Kind::Pause);
}

std::size_t MoveRules::list(const Branch& branch, std::vector<Move>& moves) const {
  const World& world = branch.state.world;
  moves.clear();
  actions_.clear();
  for (const ClientId client : world.clients.ids()) list_enabled(program_, branch.state, client, actions_);
  list_enabled(program_, branch.state, {}, actions_);
  for (const Action action : actions_) {
    if (allows(branch, action)) moves.push_back({.action = action});
  }
  for (const ClientId client : branch.paused) moves.push_back({Move::Kind::Resume, {.client = client}});
  const std::size_t plain = moves.size();
  if (threats(branch).empty()) return plain;
  for (const ClientId client : world.clients.ids()) list_faults(branch, client, moves);
  if (!threats(branch).has(FaultKind::Stop)) return plain;
  for (const ServerId server : world.servers.ids()) {
    if (world.servers[server].serving) moves.push_back({Move::Kind::Stop, {.subject = server.index}});
  }
  return plain;
}

}  // namespace zksim::search
