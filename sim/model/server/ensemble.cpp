// What a client can see of Zab: who serves, who leads, and what a change of either does (E7, E8).
#include <algorithm>

#include "sim/model/server/rules.h"

namespace zksim {
namespace {

constexpr Millis kJoinTime = 200;  // how long an election waits for a better vote

void close_connections(Sim& sim, ServerId server) {
  for (const ClientId client : sim.world.clients.ids()) {
    for (const ConnectionId id : std::vector{sim.world.clients[client].connections}) {
      Connection& connection = sim.world.connections[id];
      if (connection.server == server) close_connection(sim, connection, Reason::NotServing);
    }
  }
}

void stop_serving(Sim& sim, ServerId id) {
  Server& server = sim.world.servers[id];
  if (std::exchange(server.serving, false)) {
    server.commits.clear();
    server.joins = sim.world.now + kJoinTime;
    sim.tell({.kind = EventKind::ServingStopped, .server = id});
  }
  close_connections(sim, id);
}

// A server takes the leader's tree before it serves. It has no connections then, so no watch fires.
void start_serving(Sim& sim, ServerId id) {
  Server& server = sim.world.servers[id];
  server.serving = true;
  server.epoch = sim.world.servers[sim.world.leader].epoch;
  server.tree = sim.world.tree;
  server.applied = server.logged = sim.world.last_zxid;
  sim.tell({.kind = EventKind::ServingStarted, .server = id, .zxid = server.applied});
}

// The latest epoch wins, then the longest log, then the lowest name (E10).
void elect(Sim& sim) {
  World& world = sim.world;
  const auto rank = [&](ServerId id) { return std::pair{world.servers[id].epoch, world.servers[id].logged}; };
  for (const ServerId id : world.servers.ids()) {
    if (world.servers[id].running && (!world.leader || rank(id) > rank(world.leader))) world.leader = id;
  }
  ++world.servers[world.leader].epoch;
  for (const ClientId client : world.clients.ids()) {
    world.active_clients.add(client);
    for (const SessionId session : world.clients[client].sessions) {
      world.sessions[session].touched = world.now;
      arm(sim, {Action::Kind::Expiry, client, session.index});
    }
  }
  sim.tell({.kind = EventKind::LeaderElected, .server = world.leader});
}

}  // namespace

bool has_quorum(const World& world) {
  const auto running = std::count_if(world.servers.begin(), world.servers.end(),
                                     [](const Server& server) { return server.running; });
  return 2 * static_cast<std::size_t>(running) > world.servers.size();
}

void stop_server(Sim& sim, ServerId id) {
  World& world = sim.world;
  world.servers[id].running = false;
  sim.tell({.kind = EventKind::ServerFault, .server = id, .op = Op::StopServer});
  stop_serving(sim, id);
  const auto serving = std::count_if(world.servers.begin(), world.servers.end(),
                                     [](const Server& server) { return server.serving; });
  if (!world.leader || (id != world.leader && 2 * static_cast<std::size_t>(serving) > world.servers.size()))
    return;
  for (const ServerId other : world.servers.ids()) {
    if (world.servers[other].serving) stop_serving(sim, other);
  }
  world.leader = {};
  arm_all(sim, {});
}

void start_server(Sim& sim, ServerId id) {
  const bool had_quorum = has_quorum(sim.world);
  sim.world.servers[id].running = true;
  for (const ServerId other : sim.world.servers.ids()) {
    if (other == id || !had_quorum) sim.world.servers[other].joins = sim.world.now + kJoinTime;
  }
  sim.tell({.kind = EventKind::ServerFault, .server = id, .op = Op::StartServer});
  arm_all(sim, {});
}

void set_lag(Sim& sim, ServerId id, Millis lag) {
  sim.world.servers[id].lag = lag;
  sim.tell({.kind = EventKind::ServerFault, .server = id, .op = Op::Lag, .amount = lag});
  for (const Txn& txn : sim.world.servers[id].commits) {
    if (txn.connection) update_stall(sim, sim.world.connections[txn.connection]);
  }
  arm_all(sim, {});
}

void join(Sim& sim, ServerId id) {
  if (sim.world.leader) return start_serving(sim, id);
  elect(sim);
  for (const ServerId other : sim.world.servers.ids()) {
    if (sim.world.servers[other].running) start_serving(sim, other);
  }
}

}  // namespace zksim
