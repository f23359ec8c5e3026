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

  [[gnu::always_inline]] void tell(const Event& event) const { sink.tell(event, world); }

  /// Tells of an event at a client.
  [[gnu::always_inline]] void tell(HandleId handle, Event&& event) const {
    event.client = world.handles[handle].client;
    event.handle = handle;
    sink.tell(event, world);
  }

  /// Tells of an event at either end of a connection.
  [[gnu::always_inline]] void tell(ConnectionId id, Event&& event) const {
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
    pend({.kind = kind, .client = client, .subject = subject.index}, due);
  }
  [[gnu::always_inline]] void pend(Action action, Millis due) const {
    if (action.client) world.stirred.add(action.client);
    if (sink.agenda == nullptr) [[unlikely]] {
      sink.pending.push({action, due});
    } else {
      sink.agenda->add({action, due}, world.now);
    }
  }
};

}  // namespace zksim
