// Names every field of a state, so that a new one does not compile until it is here. Before you add it, write
// it in encoder.cpp, or say here why two states that differ only in it have the same futures.
#include "sim/check/explore/execution.h"

namespace zksim::search {

// The key has times only outside races, and has handles and the like by their index within their client.
// clang-format off
#define FIELDS(Type, ...) [[maybe_unused]] static void name_fields(const Type& all) { [[maybe_unused]] const auto& [__VA_ARGS__] = all; }

// Left out: active_clients, which only saves work.
FIELDS(World, now, clients, handles, connections, sessions, servers, leader, last_zxid, tree, reported, active_clients)
FIELDS(Client, handle, link, paused, killed, application, handles, connections, sessions, last_read)
// Left out: last_xid, which only numbers packets; chroot, timeout and ping_period, which follow from the setup;
// reached_server and last_host, which only lengthen a sleep.
FIELDS(Handle, id, client, phase, alive, closing, just_resumed, reached_server, chroot, connection, session, server,
       last_host, last_xid, last_zxid, packets, set_watches, closers, timeout, ping_period, phase_began, sleep, last_sent,
       last_heard, next_ping, attempts, watches, event_thread)
FIELDS(EventThread, thread, waiting_events, busy, running, started, last_state, last_batch, dying, ended)
FIELDS(Thread, state, wakes, call, result)
FIELDS(Callback, watcher, type, state, op, any_order, path, context, outcome)
FIELDS(ClientWatch, path, watcher, table)
// Left out: discards_output, which is set only within the action that closes the connection.
FIELDS(Connection, id, client, handle, server, session, open_at_client, open_at_server, discards_output, stalled,
       to_server, to_client, waiting, latency, last_io)
// Left out: the ephemerals, which the tree has too.
FIELDS(Session, client, handle, alive, owner, timeout, touched, ephemerals, ephemerals_kept)
FIELDS(Server, running, serving, lag, joins, epoch, applied, logged, commits, tree, managers)
FIELDS(ServerWatch, path, connection, modes)
FIELDS(Txn, op, code, own_events, zxid, session, connection, changes, ordered)
FIELDS(Change, op, path, data, version, owner)
FIELDS(DataNode, data, stat)
// Left out: ctime and mtime. A verdict says so if Lua code reads them.
FIELDS(Stat, czxid, mzxid, pzxid, version, children_created, num_children, data_length, ephemeral_owner, ctime, mtime)
FIELDS(Call, op, create_mode, watch_mode, type, async, local, lose_reply, report, path, data, version, watcher, multi, context)
FIELDS(Result, code, created, data, stat, children)
// Left out of these three: xid, since replies come in the order of their requests; reason, which is only told.
FIELDS(Packet, call, caller, xid)
FIELDS(Request, kind, op, create_mode, watch_mode, type, watch, lose_reply, path, data, version, multi, xid, session,
       last_zxid, batch, sent)
FIELDS(Response, kind, op, type, reason, path, xid, zxid, batch, session, result, sent)
FIELDS(WatchBatch, zxid, paths)
// Left out: the lists of strands, publications and sleeper, which only save work; horizon, which never changes.
FIELDS(State, world, strands, free_strands, first_strand_of_none, progress, reaction_place, processes, shared, publications,
       orders_taken, horizon, sleeper, started, past_last_step, finished)
FIELDS(Strand, stage, lane, parent, before, after, next, iteration, outstanding, current, frames, began, wakes)
// Left out of these two: what the script's history already tells.
FIELDS(Process, history, threads, watchers, latched, published, draws, late_sleeps)
FIELDS(ScriptThread, stage, options, handle, line, draw)

#undef FIELDS
// clang-format on

}  // namespace zksim::search
