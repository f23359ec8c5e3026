// A connection's requests at its server, from arrival to reply.
#include "sim/model/server/rules.h"

namespace zksim {
namespace {

// E2, E9: these are answered when their turn comes in the log.
bool goes_to_leader(const World& world, const Connection& connection, const Request& request) {
  return is_write(request.op) || request.op == Op::Close ||
         (request.op == Op::Sync && connection.server != world.leader);
}

void reply(Sim& sim, ConnectionId id, const Request& request, Result&& result) {
  if (request.lose_reply) return close_connection(sim, id, Reason::ReplyLost);
  const PathId path = result.created ? result.created : request.path;
  const Zxid zxid = sim.world.servers[sim.world.connections[id].server].applied;
  send(
      sim, id,
      Response{.op = request.op, .path = path, .xid = request.xid, .zxid = zxid, .result = std::move(result)},
      [&](const Response& sent) { tell_reply(sim, id, EventKind::ReplySent, sent, path); });
}

[[gnu::noinline]] auto children_of(const DataTree& tree, PathId path) {
  return std::make_shared<const std::vector<PathId>>(tree.children(path));
}

// R4: the watch is set in the same breath as the node is read.
Result read(Sim& sim, ConnectionId id, const Request& request) {
  const DataTree& tree = sim.world.servers[sim.world.connections[id].server].tree;
  const DataNode* node = tree.find(request.path);
  if (request.watch && (node != nullptr || request.op == Op::Exists)) {
    add_watch(sim, id, request.op == Op::GetChildren ? Manager::Child : Manager::Data, request.path,
              WatcherMode::Standard);
  }
  if (node == nullptr) return {.code = Code::NoNode};
  if (request.op == Op::GetChildren) return {.stat = node->stat, .children = children_of(tree, request.path)};
  return {.data = request.op == Op::GetData ? node->data : TextId{}, .stat = node->stat};
}

Result execute_locally(Sim& sim, ConnectionId id, const Request& request) {
  if (is_read(request.op)) return read(sim, id, request);
  if (is_removal(request.op)) return {.code = check_or_remove_watches(sim, id, request)};
  if (request.op == Op::AddWatch) add_persistent_watch(sim, id, request.path, request.watch_mode);
  if (request.op == Op::SetWatches) set_watches(sim, id, request);
  return {};
}

void submit(Sim& sim, ConnectionId id, const Request& request) {
  const Connection& connection = sim.world.connections[id];
  Txn txn{.op = request.op, .session = connection.session, .connection = id};
  if (request.op == Op::Sync) return send_commit(sim, connection.server, std::move(txn));
  const Write write{.op = request.op,
                    .mode = request.create_mode,
                    .path = request.path,
                    .data = request.data,
                    .version = request.version};
  if (!sim.world.sessions[connection.session].alive) {
    txn.code = Code::SessionExpired;  // X1
  } else if (request.op == Op::Close) {
    prepare_close(sim, txn);
  } else {
    prepare(sim, request.multi ? sim.pool[request.multi] : std::span{&write, 1}, txn);
  }
  order(sim, std::move(txn),
        {.reason = request.op == Op::Close ? Reason::Closing : Reason::None,
         .path = request.path,
         .xid = request.xid});
}

[[gnu::noinline]] void hold_call(Sim& sim, ConnectionId id, const Request& request, bool logged) {
  Connection& connection = sim.world.connections[id];
  if (logged && sim.world.sessions[connection.session].owner != id)
    return close_connection(sim, id, Reason::Replaced);  // E6
  connection.waiting.push(request);
  if (logged) submit(sim, id, request);
  if (connection.waiting.empty()) return;
  update_stall(sim, id);
  sim.tell(id, {.kind = EventKind::RequestWaits, .path = request.path, .xid = request.xid, .op = request.op});
}

void process_call(Sim& sim, ConnectionId id, const Request& request) {
  Connection& connection = sim.world.connections[id];
  touch(sim, connection, sim.world.now);
  sim.tell(id,
           {.kind = EventKind::RequestReceived, .path = request.path, .xid = request.xid, .op = request.op});
  const bool logged = goes_to_leader(sim.world, connection, request);
  if (!logged && connection.waiting.empty())
    return reply(sim, id, request, execute_locally(sim, id, request));
  hold_call(sim, id, request, logged);
}

Result result_of(const Server& server, const Txn& txn) {
  if (txn.code != Code::Ok) return {.code = txn.code};
  if (txn.op == Op::Create) return {.created = txn.changes.front().path};
  if (txn.op == Op::SetData) return {.stat = server.tree.find(txn.changes.front().path)->stat};
  return {};
}

}  // namespace

[[gnu::flatten, gnu::noinline]] void receive_request(Sim& sim, ConnectionId id) {
  const Request& request = take_request(sim, id);
  if (request.kind == Request::Kind::Close) return close_connection(sim, id, Reason::PeerClosed);
  if (request.kind == Request::Kind::Connect) return process_connect(sim, id, request);
  if (is_too_large(request, sim.pool)) return close_connection(sim, id, Reason::TooLarge);
  process_call(sim, id, request);
}

void answer_committed(Sim& sim, const Txn& txn) {
  const ConnectionId id = txn.connection;
  Connection& connection = sim.world.connections[id];
  if (!connection.open_at_server) return;
  const Request committed = connection.waiting.pop();
  if (txn.op == Op::Connect) {
    attach_session(sim, id, false);
  } else {
    reply(sim, id, committed, result_of(sim.world.servers[connection.server], txn));
  }
  while (!connection.waiting.empty() && !goes_to_leader(sim.world, connection, connection.waiting.front())) {
    const Request request = connection.waiting.pop();
    reply(sim, id, request, execute_locally(sim, id, request));
  }
  update_stall(sim, id);
}

[[gnu::noinline]] void update_stall(Sim& sim, ConnectionId id) {
  Connection& connection = sim.world.connections[id];
  const bool stalled = !connection.waiting.empty() && sim.world.servers[connection.server].lag > 0;
  if (stalled == connection.stalled) return;
  account_pings(sim, connection.handle);
  connection.stalled = stalled;
  arm(sim, {Action::Kind::Timeout, connection.client, connection.handle.index});
}

[[gnu::noinline]] void close_connection(Sim& sim, ConnectionId id, Reason reason) {
  const Connection& connection = sim.world.connections[id];
  if (!connection.open_at_server) return;
  account_pings(sim, connection.handle);
  close_at_server(sim, id, reason);
  remove_all_watches(sim, id);
}

}  // namespace zksim
