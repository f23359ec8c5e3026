#pragma once

#include "sim/model/pool.h"
#include "sim/model/sink.h"
#include "sim/model/world.h"

namespace zksim {

/// What a rule works with during one action.
struct Sim {
  const Setup& setup;
  Pool& pool;
  World& world;
  Sink& sink;

  [[gnu::always_inline]] void tell(const Event& event) const {
    if (sink.wants(event.kind)) sink.tell(event, world);
  }

  /// Tells of an event at a client.
  [[gnu::always_inline]] void tell(HandleId handle, Event&& event) const {
    if (!sink.wants(event.kind)) return;
    event.client = world.handles[handle].client;
    event.handle = handle;
    sink.tell(event, world);
  }

  /// Tells of an event at either end of a connection.
  [[gnu::always_inline]] void tell(ConnectionId id, Event&& event) const {
    if (!sink.wants(event.kind)) return;
    const Connection& connection = world.connections[id];
    event.client = connection.client;
    event.handle = connection.handle;
    event.server = connection.server;
    event.connection = id;
    event.session = connection.session;
    sink.tell(event, world);
  }

  template <class Tag>
  [[gnu::always_inline]] void pend(Action::Kind kind, ClientId client, Id<Tag> subject, Millis due) const {
    sink.pending.push({.action = {.kind = kind, .client = client, .subject = subject.index}, .due = due});
  }
};

}  // namespace zksim
