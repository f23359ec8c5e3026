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
///
/// Where a comment in it or its parts says "always", that is an invariant which holds between actions.
/// tests/model/invariants_test.cpp checks each of them.
struct World {
  World(const Setup& setup, Pool& pool);

  Millis now = 0;  // set by the driver
  IdVector<ClientId, Client> clients;
  IdVector<HandleId, Handle> handles;
  IdVector<ConnectionId, Connection> connections;
  IdVector<SessionId, Session> sessions;
  IdVector<ServerId, Server> servers;

  ServerId leader;               // always serving; none without a quorum, and then no server serves
  Zxid last_zxid = Zxid::Start;  // of the latest transaction that the leader ordered
  DataTree tree;                 // after the whole log: what the leader checks writes against

  std::optional<Result> reported;  // of the latest call made with Call::report
  ActiveClients active_clients;

  [[nodiscard]] Thread& thread(ThreadId id) {
    return id.handle ? handles[id.handle].event_thread.thread : clients[id.client].application;
  }
  /// Roughly the memory that a copy takes.
  [[nodiscard]] std::size_t bytes() const;
};

/// When the leader will expire a live session if it hears no more from it. Idle pings up to now count (K7).
[[nodiscard]] Millis session_deadline(const World& world, const Setup& setup, SessionId session);

}  // namespace zksim
