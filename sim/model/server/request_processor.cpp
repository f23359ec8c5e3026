// A connection's requests at its server, from arrival to reply.
#include "sim/model/server/rules.h"

namespace zksim {
namespace {

// Writes, and a sync at a follower, are answered when the server reaches their place in the log (E2, E9).
bool goes_to_leader(const World& world, const Connection& connection, const Request& request) {
  return is_write(request.op) || request.op == Op::Close ||
         (request.op == Op::Sync && connection.server != world.leader);
}

void reply(Sim& sim, Connection& connection, const Request& request, Result&& result) {
  if (request.lose_reply) return close_connection(sim, connection, Reason::ReplyLost);
  Response& response = put_response(sim, connection, Response::Kind::Reply);
  response.op = request.op;
  response.path = result.created ? result.created : request.path;
  response.xid = request.xid;
  response.zxid = sim.server_of(connection).applied;
  response.result = std::move(result);
  tell_reply(sim, connection, EventKind::ReplySent, response, response.path);
  transmit_response(sim, connection);
}

// No write can fall between reading the node and setting the watch (R4).
Result read(Sim& sim, Connection& connection, const Request& request) {
  const DataTree& tree = sim.server_of(connection).tree;
  const DataNode* node = tree.find(request.path);
  if (request.watch && (node != nullptr || request.op == Op::Exists)) {
    add_watch(sim, connection, request.op == Op::GetChildren ? Manager::Child : Manager::Data, request.path,
              WatcherMode::Standard);
  }
  if (node == nullptr) return {.code = Code::NoNode};
  if (request.op == Op::GetChildren)
    return {.stat = node->stat,
            .children = std::make_shared<const std::vector<PathId>>(tree.children(request.path))};
  return {.data = request.op == Op::GetData ? node->data : TextId{}, .stat = node->stat};
}

Result execute_locally(Sim& sim, Connection& connection, const Request& request) {
  if (is_read(request.op)) return read(sim, connection, request);
  if (is_removal(request.op)) return {.code = check_or_remove_watches(sim, connection, request)};
  if (request.op == Op::AddWatch) add_persistent_watch(sim, connection, request.path, request.watch_mode);
  if (request.op == Op::SetWatches) set_watches(sim, connection, request);
  return {};
}

void submit(Sim& sim, Connection& connection, const Request& request) {
  Txn txn{.op = request.op, .session = connection.session, .connection = connection.id};
  if (request.op == Op::Sync) return send_commit(sim, connection.server, std::move(txn));
  const Write write{.op = request.op,
                    .mode = request.create_mode,
                    .path = request.path,
                    .data = request.data,
                    .version = request.version};
  if (!sim.world.sessions[connection.session].alive) {
    txn.code = Code::SessionExpired;  // its close is already in the log (X1)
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

void wait_for_commit(Sim& sim, Connection& connection, const Request& request, bool for_leader) {
  // A write from a connection that its session has left closes that connection, without a reply (E6).
  if (for_leader && sim.world.sessions[connection.session].owner != connection.id)
    return close_connection(sim, connection, Reason::Replaced);
  connection.waiting.push(request);
  if (for_leader) submit(sim, connection, request);
  if (connection.waiting.empty()) return;
  update_stall(sim, connection);
  sim.tell(connection,
           {.kind = EventKind::RequestWaits, .path = request.path, .xid = request.xid, .op = request.op});
}

void process_call(Sim& sim, Connection& connection, const Request& request) {
  touch(sim, connection, sim.world.now);
  sim.tell(connection,
           {.kind = EventKind::RequestReceived, .path = request.path, .xid = request.xid, .op = request.op});
  const bool for_leader = goes_to_leader(sim.world, connection, request);
  if (!for_leader && connection.waiting.empty())
    return reply(sim, connection, request, execute_locally(sim, connection, request));
  wait_for_commit(sim, connection, request, for_leader);
}

Result result_of(const Server& server, const Txn& txn) {
  if (txn.code != Code::Ok) return {.code = txn.code};
  if (txn.op == Op::Create) return {.created = txn.changes.front().path};
  if (txn.op == Op::SetData) return {.stat = server.tree.find(txn.changes.front().path)->stat};
  return {};
}

}  // namespace

void receive_request(Sim& sim, Connection& connection) {
  const Request& request = take_request(sim, connection);
  if (request.kind == Request::Kind::Close) return close_connection(sim, connection, Reason::PeerClosed);
  if (request.kind == Request::Kind::Connect) return process_connect(sim, connection, request);
  if (is_too_large(request, sim.pool)) return close_connection(sim, connection, Reason::TooLarge);
  process_call(sim, connection, request);
}

void answer_committed(Sim& sim, const Txn& txn) {
  Connection& connection = sim.world.connections[txn.connection];
  if (!connection.open_at_server) return;
  const Request committed = connection.waiting.pop();
  if (txn.op == Op::Connect) {
    attach_session(sim, connection, false);
  } else {
    reply(sim, connection, committed, result_of(sim.server_of(connection), txn));
  }
  while (!connection.waiting.empty() && !goes_to_leader(sim.world, connection, connection.waiting.front())) {
    const Request request = connection.waiting.pop();
    reply(sim, connection, request, execute_locally(sim, connection, request));
  }
  update_stall(sim, connection);
}

void update_stall(Sim& sim, Connection& connection) {
  const bool stalled = !connection.waiting.empty() && sim.server_of(connection).lag > 0;
  if (stalled == connection.stalled) return;
  account_pings(sim, sim.handle_of(connection));
  connection.stalled = stalled;
  arm(sim, {Action::Kind::Timeout, connection.client, connection.handle.index});
}

void close_connection(Sim& sim, Connection& connection, Reason reason) {
  if (!connection.open_at_server) return;
  account_pings(sim, sim.handle_of(connection));
  close_at_server(sim, connection, reason);
  remove_all_watches(sim, connection);
}

}  // namespace zksim
