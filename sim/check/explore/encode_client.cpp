// One client's part of a state: its threads, handles and connections, and what the servers keep for it.
#include <algorithm>

#include "sim/check/explore/encoder.h"
#include "sim/program/process.h"

namespace zksim::search {
namespace {

/// Whether a SetWatches with this zxid would report a change of the node (L8).
bool is_newer(const DataTree& tree, const WatchedPath& watched, Zxid seen) {
  const DataNode* node = tree.find(watched.path);
  if (node == nullptr) return false;
  return (watched.table == Table::Data && node->stat.mzxid > seen) ||
         (watched.table == Table::Child && node->stat.pzxid > seen);
}

}  // namespace

void Encoder::put_call(const Call& call) {
  put(pack(call.op, call.create_mode, call.watch_mode, call.type),
      pack(call.async, call.local, call.lose_reply, call.report), call.path, call.version, call.watcher,
      call.context);
  put_text(call.data);
  put_multi(call.multi);
}

void Encoder::put_thread(const Thread& thread) {
  put(thread.state);
  if (thread.state != Thread::State::Returned) return;  // a Blocked one's call is in a queue
  put(thread.call.op, thread.call.path);
  put_result(thread.result);
}

void Encoder::put_callback(const Callback& callback) {
  put(pack(callback.type, callback.state, callback.op, facts().callbacks && callback.any_order),
      callback.watcher, callback.path, callback.context);
  if (!callback.watcher) put_result(callback.result());
}

void Encoder::put_handle_place(HandleId handle) {
  const std::vector<HandleId>& handles = world().clients[self_].handles;
  put(handle ? std::find(handles.begin(), handles.end(), handle) - handles.begin() : -1);
}

// A client's zxid is only ever held against how far a server has come (E3), and against the nodes that it
// then watches (L8). Watching another takes a reply, which brings a newer zxid.
void Encoder::put_seen(Zxid seen, std::span<const WatchedPath> watched) {
  if (survey_.sees_zxids) return put(seen);
  for (const WatchedPath& path : watched) put(is_newer(world().tree, path, seen));
  for (const Server& server : world().servers) {
    if (server.commits.empty()) continue;
    put(std::max(0, static_cast<int>(seen) - static_cast<int>(server.applied)));
    for (const WatchedPath& path : watched) put(is_newer(server.tree, path, seen));
  }
  put(kEnd);
}

void Encoder::put_batch(const WatchBatch& batch) {
  for (const WatchedPath& watched : batch.paths) put(watched.table, watched.path);
  put(kEnd);
  put_seen(batch.zxid, batch.paths);
}

void Encoder::put_event_thread(HandleId id) {
  const EventThread& events = world().handles[id].event_thread;
  put(pack(events.busy, events.last_state, events.dying, events.ended), events.waiting_events.size());
  for (const Callback& callback : events.waiting_events) put_callback(callback);
  if (!events.busy) return;
  put_thread(events.thread);
  if (program_.reaction(events.running.watcher) == nullptr) return;  // a script knows where it stands
  put_callback(events.running);
  put(branch_->state.reaction_place[id]);
}

void Encoder::put_handle(HandleId id) {
  const Handle& handle = world().handles[id];
  put(pack(handle.phase, handle.alive, handle.closing, handle.just_resumed && handle.alive),
      handle.alive ? handle.server : ServerId{});
  put_connection_place(handle.connection);
  put_session(handle.alive || survey_.sees_sessions ? handle.session : SessionId{});
  for (const std::span<const Packet> queue : {handle.packets.pending(), handle.packets.outgoing()}) {
    put(queue.size());
    for (const Packet& packet : queue) {
      put_call(packet.call);
      put_handle_place(packet.call.async ? HandleId{} : packet.caller.handle);
    }
  }
  put(handle.set_watches.size(), handle.closers.size());
  for (const auto& batch : handle.set_watches) put_batch(*batch);
  for (const ThreadId closer : handle.closers) put_handle_place(closer.handle);
  put_event_thread(id);

  watched_.clear();
  put(handle.watches.size());
  if (handle.watches.size() > 0) {
    const PathId chroot = program_.setup().clients[self_].chroot;
    for (const ClientWatch& watch : handle.watches.all(program_.pool())) {
      put(watch.table, watch.path, watch.watcher);
      watched_.push_back({program_.pool().to_server(chroot, watch.path), watch.table});
    }
  }
  if (handle.alive) put_seen(handle.last_zxid, watched_);
}

void Encoder::put_request(const Request& request) {
  put(pack(request.kind, request.op, request.create_mode, request.watch_mode, request.type),
      pack(request.watch, request.lose_reply), request.path, request.version);
  put_text(request.data);
  put_multi(request.multi);
  if (request.batch) put_batch(*request.batch);
  if (request.kind != Request::Kind::Connect) return;
  put_session(request.session);
  put_seen(request.last_zxid, {});
}

void Encoder::put_responses(const Connection& connection) {
  const Handle& handle = world().handles[connection.handle];
  const Packet* answered = handle.packets.pending().data();
  std::int32_t batch = handle.event_thread.last_batch;
  put(connection.to_client.size());
  for (const Response& response : connection.to_client) {
    const bool same_batch = response.batch != 0 && response.batch == batch;
    put(pack(response.kind, response.type, facts().callbacks && response.batch != 0,
             facts().callbacks && same_batch));
    if (response.kind == Response::Kind::Connected) put_session(response.session);
    if (response.kind == Response::Kind::Notification) {
      put(response.path, survey_.sees_zxids ? response.zxid : Zxid::None);
      batch = response.batch;
    }
    if (response.kind != Response::Kind::Reply) continue;
    const Call& call = answered++->call;
    if (call.watcher && is_read(call.op)) {
      watched_.push_back({response.path, call.op == Op::GetChildren ? Table::Child : Table::Data});
    }
    put_result(response.result);
    put_seen(response.zxid, watched_);
  }
}

void Encoder::put_connection(ConnectionId id) {
  const Connection& connection = world().connections[id];
  put(pack(connection.server.index, connection.open_at_client, connection.open_at_server,
           connection.stalled));
  put_handle_place(connection.handle);
  put_responses(connection);
  if (!connection.open_at_server) return;
  put_session(connection.session);
  for (const Fifo<Request>* queue : {&connection.to_server, &connection.waiting}) {
    put(queue->size());
    for (const Request& request : *queue) put_request(request);
  }
  for (const WatchManager& manager : world().servers[connection.server].managers) {
    sorted_.clear();
    manager.for_each_of(id, [&](const ServerWatch& watch) {
      sorted_.push_back(std::uint64_t{watch.path.index} << 32U | watch.modes.bits);
    });
    std::sort(sorted_.begin(), sorted_.end());
    for (const std::uint64_t entry : sorted_) put(entry >> 32U, entry);
    put(kEnd);
  }
}

void Encoder::put_last_read() {
  if (!survey_.sees_last_read) return;
  sorted_.clear();
  for (const auto& [path, data] : world().clients[self_].last_read) {
    if (reduction_ == nullptr || branch_->player || !reduction_->will_read_again(*branch_, self_, path))
      sorted_.push_back(pair_key(path, data));
  }
  std::sort(sorted_.begin(), sorted_.end());
  for (const std::uint64_t entry : sorted_) {
    put(entry >> 32U);
    put_text(TextId{static_cast<std::uint32_t>(entry)});
  }
  put(kEnd);
}

void Encoder::put_client_times() {
  const Client& client = world().clients[self_];
  const auto put_waking = [&](const Thread& thread) {
    put_time(thread.state == Thread::State::Ready ? thread.wakes : 0);
  };
  put_waking(client.application);
  for (const HandleId id : client.handles) {
    const Handle& handle = world().handles[id];
    put_waking(handle.event_thread.thread);
    if (handle.phase == SendPhase::Ended) continue;
    for (const Millis time :
         {handle.phase_began + handle.sleep, handle.last_sent, handle.last_heard, handle.next_ping})
      put_time(time);
    put(handle.attempts);
  }
  for (const SessionId session : client.sessions) put_time(world().sessions[session].touched);
  for (const ConnectionId id : client.connections) {
    const Connection& connection = world().connections[id];
    put_time(connection.last_io);
    for (const Request& request : connection.to_server) put_time(request.sent);
    for (const Response& response : connection.to_client) put_time(response.sent);
  }
  if (survey_.scripted)
    put(branch_->state.processes[self_].late_sleeps, branch_->state.processes[self_].draws);
  put_timers(self_);
}

std::span<const std::uint32_t> Encoder::client_part(const Branch& branch, ClientId id,
                                                    std::vector<ClientId>& mentions) {
  begin(branch, id, mentions);
  const Client& client = world().clients[id];
  sessions_.grow_to(id) = client.sessions;
  put(pack(client.link, client.paused, client.killed, branch.owes_resume(id), branch.is_shaken(id),
           branch.aims_at(id)),
      client.sessions.size(), client.handles.size(), client.connections.size(),
      branch.state.progress[id].jobs.size());
  for (const SessionId session : client.sessions) {
    if (survey_.sees_sessions) put(session);
    put_handle_place(world().sessions[session].handle);
    put_connection_place(world().sessions[session].owner);
  }
  // The latest handle comes last, and only it can have a connection that anything is on its way through.
  for (const HandleId handle : client.handles) put_handle(handle);
  for (const ConnectionId connection : client.connections) put_connection(connection);
  put_thread(client.application);
  for (const Job& job : branch.state.progress[id].jobs) {
    put(job.step, job.iteration);
    put_strand_name(job.strand);
  }
  put_strands(id);
  put_last_read();
  put_callbacks_heard(id);
  if (branch.player) put_client_times();
  append_script_key(branch.state, id, words_);
  return words_;
}

}  // namespace zksim::search
