// The SendThread's packets: writing requests, reading responses and finishing calls.
#include "sim/model/client/rules.h"

namespace zksim {
namespace {

[[gnu::noinline]] MultiId to_server(Pool& pool, PathId chroot, MultiId multi) {
  std::vector<Write> parts{pool[multi].begin(), pool[multi].end()};
  for (Write& part : parts) part.path = pool.to_server(chroot, part.path);
  return pool.multi(std::move(parts));
}

// R2, C1.
[[gnu::always_inline]] inline Request serialize(Pool& pool, PathId chroot, const Packet& packet) {
  const Call& call = packet.call;
  if (call.op == Op::Delete && call.path == kRootPath) chroot = kRootPath;  // C4
  return {.op = call.op,
          .create_mode = call.create_mode,
          .watch_mode = call.watch_mode,
          .type = call.type,
          .watch = static_cast<bool>(call.watcher),
          .lose_reply = call.lose_reply,
          .path = call.path ? pool.to_server(chroot, call.path) : PathId{},
          .data = call.data,
          .version = call.version,
          .multi = call.multi && chroot != kRootPath ? to_server(pool, chroot, call.multi) : call.multi,
          .xid = packet.xid};
}

[[gnu::noinline]] void send_set_watches(Sim& sim, Handle& handle) {
  for (const auto& batch : std::exchange(handle.set_watches, {})) {
    const std::int32_t xid = ++handle.last_xid;
    handle.pending_queue.push({.call = {.op = Op::SetWatches}, .xid = xid});
    send(sim, handle.connection, Request{.op = Op::SetWatches, .xid = xid, .batch = batch},
         [&](const auto& /*sent*/) {
           sim.tell(handle.connection, {.kind = EventKind::RequestSent,
                                        .xid = xid,
                                        .zxid = batch->zxid,
                                        .op = Op::SetWatches,
                                        .amount = static_cast<std::int64_t>(batch->paths.size())});
         });
    handle.last_sent = sim.world.now;
  }
}

// O4, O5.
void hand_over(Sim& sim, HandleId id, const Packet& packet, const Result& result, Reason reason) {
  const Call& call = packet.call;
  if (call.report) sim.world.reported = result;
  sim.tell(id, {.kind = EventKind::CallFinished,
                .reason = reason,
                .path = call.path,
                .xid = packet.xid,
                .op = call.op,
                .code = result.code,
                .async = call.async});
  if (call.op == Op::Close) return;  // its caller waits for the SendThread to end
  if (call.async) return queue_result(sim, id, call, result);
  sim.world.thread(packet.caller).result = result;
  wake(sim, packet.caller, Thread::State::Returned, sim.world.now);
}

void read_reply(Sim& sim, HandleId id, const Response& reply) {
  Handle& handle = sim.world.handles[id];
  const Packet& packet = handle.pending_queue.take();
  if (reply.zxid > Zxid::Start) handle.last_zxid = reply.zxid;  // L5
  const PathId created = reply.result.created;
  const PathId path =
      created ? sim.pool.to_client(sim.setup.clients[handle.client].chroot, created) : packet.call.path;
  tell_reply(sim, handle.connection, EventKind::ReplyReceived, reply, path);
  finish_packet(sim, id, packet, reply.result);
  if (packet.call.op == Op::Close) finish_closing(sim, id);
}

void read_notification(Sim& sim, HandleId id, const Response& notification) {
  const Handle& handle = sim.world.handles[id];
  const PathId path = sim.pool.to_client(sim.setup.clients[handle.client].chroot, notification.path);
  sim.tell(handle.connection, {.kind = EventKind::NotificationReceived,
                               .reason = notification.reason,
                               .path = path,
                               .zxid = notification.zxid,
                               .type = notification.type});
  queue_node_event(sim, id, notification.type, path, notification.batch);
}

}  // namespace

void send_packets(Sim& sim, HandleId id) {
  Handle& handle = sim.world.handles[id];
  if (!handle.set_watches.empty()) [[unlikely]]
    send_set_watches(sim, handle);
  while (!handle.outgoing_queue.empty()) {
    Packet& packet = handle.pending_queue.push(handle.outgoing_queue.take());
    packet.xid = ++handle.last_xid;  // R3
    send(sim, handle.connection, serialize(sim.pool, sim.setup.clients[handle.client].chroot, packet),
         [&](const auto& /*sent*/) {
           sim.tell(handle.connection, {.kind = EventKind::RequestSent,
                                        .path = packet.call.path,
                                        .watcher = packet.call.watcher,
                                        .data = packet.call.data,
                                        .xid = packet.xid,
                                        .op = packet.call.op,
                                        .modes = Modes::of(packet.call.watch_mode),
                                        .amount = parts_of(packet.call, sim.pool)});
         });
    handle.last_sent = sim.world.now;
  }
  plan_ping(handle, sim.world.now);
}

[[gnu::flatten, gnu::noinline]] void read_response(Sim& sim, ConnectionId connection) {
  const HandleId id = sim.world.connections[connection].handle;
  Handle& handle = sim.world.handles[id];
  account_pings(sim, id);
  const Response& response = take_response(sim, connection);
  using enum Response::Kind;
  if (response.kind == Close) return lose_connection(sim, id, response.reason);
  if (is_too_large(response, sim.pool)) return lose_connection(sim, id, Reason::TooLarge);
  handle.last_heard = sim.world.now;
  handle.overslept = false;
  if (response.kind == Connected) return on_connected(sim, id, response.session);
  if (response.kind == Expired) return on_expired(sim, id);
  plan_ping(handle, sim.world.now);
  if (response.kind == Reply) return read_reply(sim, id, response);
  read_notification(sim, id, response);
}

// R5: the tables change before the caller can learn the result.
void finish_packet(Sim& sim, HandleId id, const Packet& packet, const Result& result, Reason reason) {
  const Call& call = packet.call;
  if (call.op == Op::SetWatches) return;
  if (is_removal(call.op))
    return hand_over(sim, id, packet, {.code = remove_watchers(sim, id, call, result.code)}, reason);
  if (call.watcher) register_watcher(sim, id, call, result.code);
  hand_over(sim, id, packet, result, reason);
}

void fail_packets(Sim& sim, HandleId id) {
  Handle& handle = sim.world.handles[id];
  const Code code = handle.alive ? Code::ConnectionLoss : Code::SessionExpired;
  for (Fifo<Packet>* queue : {&handle.pending_queue, &handle.outgoing_queue}) {
    while (!queue->empty()) finish_packet(sim, id, queue->pop(), {.code = code});
  }
}

}  // namespace zksim
