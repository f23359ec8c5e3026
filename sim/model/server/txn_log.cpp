// The log: the leader orders each transaction once, and every server applies it at its own pace (E1).
#include "sim/model/server/rules.h"

namespace zksim {
namespace {

Event about_txn(const World& world, EventKind kind, ServerId server, const Txn& txn, Event event = {}) {
  event.kind = kind;
  event.server = server;
  event.connection = txn.connection;
  event.session = txn.session;
  event.zxid = txn.zxid;
  event.op = txn.op;
  event.code = txn.code;
  if (txn.session) {
    event.client = world.sessions[txn.session].client;
    event.handle = world.sessions[txn.session].handle;
  }
  return event;
}

void tell_change(Sim& sim, EventKind kind, ServerId server, const Txn& txn, const Change& change) {
  Event event = about_txn(sim.world, kind, server, txn,
                          {.path = change.path, .data = change.data, .version = change.version});
  event.op = change.op;
  event.session = change.owner;
  sim.tell(event);
}

// An expired session's connection closes before it is notified that its ephemeral nodes go (X2).
void discard_output(World& world, ServerId server, SessionId session) {
  for (const ConnectionId id : world.clients[world.sessions[session].client].connections) {
    Connection& connection = world.connections[id];
    if (connection.server == server && connection.session == session) connection.discards_output = true;
  }
}

void apply_txn(Sim& sim, ServerId id, const Txn& txn) {
  Server& server = sim.world.servers[id];
  const bool ends_session = txn.op == Op::Close && txn.code == Code::Ok;
  const Reason ending = txn.connection ? Reason::Closing : Reason::ToldExpired;
  if (txn.op != Op::Sync) {
    if (ends_session && !txn.own_events) discard_output(sim.world, id, txn.session);
    server.applied = txn.zxid;
    sim.tell(about_txn(sim.world, EventKind::TxnApplied, id, txn));
  }
  // A session's ephemeral nodes are deleted in any order (X1).
  const std::int32_t batch = ends_session && txn.changes.size() > 1 ? static_cast<std::int32_t>(txn.zxid) : 0;
  for (const Change& change : txn.changes) {
    server.tree.apply(change, txn.zxid, txn.ordered, sim.pool);
    tell_change(sim, EventKind::NodeChanged, id, txn, change);
    trigger_watches(sim, id, change, txn.zxid, batch);
  }
  // The writer's reply follows the notifications (O3).
  if (txn.connection && sim.world.connections[txn.connection].server == id) answer_committed(sim, txn);
  if (ends_session) close_session_connections(sim, id, txn.session, ending);
}

void order_preload(Sim& sim, const Write& write) {
  Txn txn{.op = write.op};
  prepare(sim, {&write, 1}, txn);
  order(sim, std::move(txn), {.path = write.path});
}

}  // namespace

// A failed write takes a zxid too (P8).
void order(Sim& sim, Txn&& txn, Event&& about) {
  World& world = sim.world;
  assert(world.leader);
  txn.ordered = world.now;
  txn.zxid = world.last_zxid = Zxid{static_cast<std::int32_t>(world.last_zxid) + 1};
  sim.tell(about_txn(world, EventKind::TxnOrdered, world.leader, txn, about));
  for (const Change& change : txn.changes) {
    world.tree.apply(change, txn.zxid, txn.ordered, sim.pool);
    if (change.op == Op::Create && change.owner) note_ephemeral(world, change);
    tell_change(sim, EventKind::ChangeOrdered, world.leader, txn, change);
  }
  for (const ServerId id : world.servers.ids()) {
    Server& server = world.servers[id];
    if (!server.serving) continue;
    server.logged = txn.zxid;
    if (id == world.leader && server.lag == 0 && server.commits.empty()) {
      apply_txn(sim, id, txn);
    } else {
      send_commit(sim, id, txn);
    }
  }
}

void send_commit(Sim& sim, ServerId id, Txn txn) {
  Fifo<Txn>& commits = sim.world.servers[id].commits;
  txn.ordered = sim.world.now;
  commits.push(std::move(txn));
  if (commits.size() == 1) arm(sim, {.kind = Action::Kind::Commit, .subject = id.index});
}

void commit_next(Sim& sim, ServerId id) {
  apply_txn(sim, id, sim.world.servers[id].commits.pop());
  arm(sim, {.kind = Action::Kind::Commit, .subject = id.index});
}

void preload_node(Sim& sim, PathId path, TextId data) {
  if (sim.world.tree.find(path) != nullptr)
    return order_preload(sim, {.op = Op::SetData, .path = path, .data = data});
  std::vector<PathId> missing;
  for (PathId node = path; sim.world.tree.find(node) == nullptr; node = sim.pool.parent(node))
    missing.push_back(node);
  for (; !missing.empty(); missing.pop_back()) {
    order_preload(
        sim, {.op = Op::Create, .path = missing.back(), .data = missing.size() == 1 ? data : kEmptyText});
  }
}

}  // namespace zksim
