#pragma once

#include "sim/model/open_order.h"
#include "sim/model/pool.h"
#include "sim/model/sink.h"
#include "sim/model/world.h"

namespace zksim {

/// What a rule works with during one action.
struct Sim {
  Sim(const Setup& fixed, Pool& names, World& in, Sink& to)
      : setup{fixed},
        pool{names},
        world{in},
        sink{to},
        auditor_{to.auditor_},
        only_audited_{auditor_ != nullptr ? ~to.observed_ : 0} {
    if (auditor_ != nullptr) show_world(*auditor_, world);
  }

  const Setup& setup;
  Pool& pool;
  World& world;
  Sink& sink;
  Arranger* arranger = nullptr;

  [[nodiscard]] bool wants(EventKind kind) const { return auditor_ != nullptr || sink.is_observed(kind); }
  /// Tells the observers. Each use is inlined and passes on a copy, so that the compiler can leave the event
  /// unbuilt where only the guarantees hear it.
  [[gnu::always_inline]] void tell(const Event& event) const {
    if ((only_audited_ & event_kinds({event.kind})) != 0) [[likely]] {
      audit(*auditor_, event.kind, Event{event}, world);
    } else if (sink.is_observed(event.kind)) [[unlikely]] {
      sink.tell(Event{event}, world);
    }
  }

  /// Tells of an event at a client.
  [[gnu::always_inline]] void tell(const Handle& handle, Event&& event) const {
    event.client = handle.client;
    event.handle = handle.id;
    tell(event);
  }
  [[gnu::always_inline]] void tell(HandleId handle, Event&& event) const {
    tell(world.handles[handle], Event{event});
  }

  /// Tells of an event at either end of a connection.
  [[gnu::always_inline]] void tell(const Connection& connection, Event&& event) const {
    event.client = connection.client;
    event.handle = connection.handle;
    event.server = connection.server;
    event.connection = connection.id;
    event.session = connection.session;
    tell(event);
  }

  /// The handle must have a connection.
  [[nodiscard]] Connection& connection_of(const Handle& handle) const {
    return world.connections[handle.connection];
  }
  [[nodiscard]] Handle& handle_of(const Connection& connection) const {
    return world.handles[connection.handle];
  }
  [[nodiscard]] Server& server_of(const Connection& connection) const {
    return world.servers[connection.server];
  }

  /// Tells the driver that an action may have become enabled, and when it is due.
  template <class Tag>
  [[gnu::always_inline]] void make_pending(Action::Kind kind, ClientId client, Id<Tag> subject,
                                           Millis due) const {
    make_pending({.kind = kind, .client = client, .subject = subject.index}, due);
  }
  [[gnu::always_inline]] void make_pending(Action action, Millis due) const {
    // These two kinds follow only from the client's own action or a fault, so it is marked active already.
    const bool own = action.kind == Action::Kind::ToServer || action.kind == Action::Kind::EventThread;
    if (action.client && !own) world.active_clients.add(action.client);
    if (sink.agenda == nullptr) [[unlikely]] {
      sink.pending.push({action, due});
    } else {
      sink.agenda->add({action, due}, world.now);
    }
  }

 private:
  Auditor* auditor_;
  EventKinds only_audited_;  // the kinds that only the guarantees hear
};

}  // namespace zksim
