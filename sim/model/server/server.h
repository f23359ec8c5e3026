#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/base/fifo.h"
#include "sim/model/network/packet.h"
#include "sim/model/server/data_tree.h"
#include "sim/model/server/watch_manager.h"

namespace zksim {

/// A TCP connection: the packets on their way, and the ServerCnxn at its far end.
struct Connection {
  ConnectionId id;
  ClientId client;
  HandleId handle;
  ServerId server;
  SessionId session;
  bool open_at_client = true;
  bool open_at_server = true;
  bool doomed = false;   // about to close, before anything more is written (X2)
  bool stalled = false;  // `waiting` is held up by a lag, and pings with it (E2)
  Fifo<Request> to_server;
  Fifo<Response> to_client;
  Fifo<Request> waiting;  // a write or sync that this server has yet to apply, and what came after it
  Millis latency = 0;
  Millis last_io = 0;  // K8
};

/// A session as the leader's SessionTracker knows it.
struct Session {
  ClientId client;
  HandleId handle;
  bool alive = true;
  ConnectionId owner;  // the latest to attach (E6)
  Millis timeout = 0;
  Millis touched = 0;
  std::vector<PathId> ephemerals;   // at least all of them: the tree has the last word
  std::size_t ephemerals_kept = 0;  // its size when last weeded
};

/// A transaction on its way to one server. Op::Sync marks a sync's place among them, and has no zxid.
struct Txn {
  Op op{};
  Code code = Code::Ok;
  bool own_events = true;  // else an expired session loses the events of its own nodes (X2)
  Zxid zxid = Zxid::None;
  SessionId session;
  ConnectionId connection;  // where the request came in
  std::vector<Change> changes;
  Millis ordered = 0;
};

struct Server {
  bool running = true;
  bool serving = true;
  Millis lag = 0;
  Millis joins = 0;         // when it can serve again, given a quorum
  std::uint32_t epoch = 0;  // of the last leader it served under
  Zxid applied = Zxid::Start;
  Zxid logged = Zxid::Start;
  Fifo<Txn> commits;
  DataTree tree;
  std::array<WatchManager, 2> managers;

  [[nodiscard]] WatchManager& watches(Manager manager) { return managers[static_cast<std::size_t>(manager)]; }
  [[nodiscard]] const WatchManager& watches(Manager manager) const {
    return managers[static_cast<std::size_t>(manager)];
  }
};

}  // namespace zksim
