#pragma once

#include <optional>

#include "sim/model/client/client.h"
#include "sim/model/driver/active_clients.h"
#include "sim/model/server/server.h"
#include "sim/model/setup.h"

namespace zksim {

/// Servers, links and clients as a plain value: copy it to go back or to branch.
///
/// Its times (every Millis, and Handle::attempts) decide only when an action is due, never whether it is
/// enabled or what else it does, so an untimed search leaves them out of its keys.
struct World {
  World(const Setup& setup, Pool& pool);

  Millis now = 0;  // set by the driver
  IdVector<ClientId, Client> clients;
  IdVector<HandleId, Handle> handles;
  IdVector<ConnectionId, Connection> connections;
  IdVector<SessionId, Session> sessions;
  IdVector<ServerId, Server> servers;

  ServerId leader;  // none without a quorum
  Zxid last_zxid = Zxid::Start;
  DataTree tree;  // after the whole log: what the leader checks writes against

  std::optional<Result> reported;  // of the latest call made with Call::report
  Stirred stirred;
  bool faulted = false;  // until some client has had a fault, no packet needs a look at its client

  [[nodiscard]] Thread& thread(ThreadId id) {
    return id.handle ? handles[id.handle].event_thread.thread : clients[id.client].application;
  }
  [[nodiscard]] Link link(ClientId client) const { return faulted ? clients[client].link : Link::Up; }
  [[nodiscard]] bool is_paused(ClientId client) const { return faulted && clients[client].paused; }
  /// Roughly what a copy takes.
  [[nodiscard]] std::size_t bytes() const;
};

/// When the leader will expire a live session that it hears no more of, counting idle pings up to now (K7).
[[nodiscard]] Millis session_deadline(const World& world, const Setup& setup, SessionId session);

}  // namespace zksim
