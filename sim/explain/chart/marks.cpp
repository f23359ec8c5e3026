#include "sim/base/fifo.h"
#include "sim/explain/captions/caption.h"
#include "sim/explain/chart/timeline.h"

// Callbacks, faults and notes.
namespace zksim {
namespace {

/// A stretch of a lane that lasts while any of its clients is in some state.
class Stretch {
 public:
  void set(bool& flag, bool value, Track& track, std::uint32_t record) {
    if (flag == value) return;
    flag = value;
    if (value && members_++ == 0) track.push_back({.first = record, .phase = Phase::Fault});
    if (!value && --members_ == 0) track.back().last = record;
  }

 private:
  std::uint32_t members_ = 0;
};

class Marks {
 public:
  explicit Marks(Timeline& timeline)
      : timeline_{timeline}, actors_(timeline.actors.size()), servers_(timeline.servers.size()) {}

  void take(std::uint32_t record) {
    const Event& event = timeline_.event(record);
    if (event.client && event.handle) follow_callbacks(event, record);
    if (event.kind == EventKind::ClientFault || event.kind == EventKind::HandleOpened)
      follow_client(event, record);
    if (event.kind == EventKind::ServingStopped || event.kind == EventKind::ServingStarted)
      follow_server(event, record);
    if (Track* track = track_for_symbol(event))
      track->push_back({.first = record, .last = record, .phase = phase_of(event)});
  }

 private:
  struct Handle {
    Fifo<std::uint32_t> queued;  // the records that queued the callbacks to come
    std::optional<std::size_t> running;
  };
  struct Client {
    bool cut_off = false;
    bool stopped = false;
  };
  struct Stretches {
    Stretch outage;
    Stretch pause;
  };
  struct Server {
    Stretch outage;
    bool down = false;
  };

  void follow_callbacks(const Event& event, std::uint32_t record) {
    Handle& handle = handles_.grow_to(event.handle);
    Actor& actor = timeline_.actor(event.client);
    if (event.kind == EventKind::CallbackQueued || event.kind == EventKind::ResultQueued) {
      handle.queued.push(std::uint32_t{record});
    } else if (event.kind == EventKind::CallbackStarted) {
      if (!handle.queued.empty())
        actor.handoffs.push_back({.first = handle.queued.pop(), .last = record, .phase = Phase::CallBack});
      handle.running = actor.callbacks.size();
      actor.callbacks.push_back({.first = record, .phase = Phase::CallBack});
    } else if (handle.running && (event.kind == EventKind::CallbackEnded ||
                                  (event.kind == EventKind::HandleEnded && event.reason == Reason::Killed))) {
      actor.callbacks[*handle.running].last = record;
      handle.running.reset();
    }
  }

  void follow_client(const Event& event, std::uint32_t record) {
    Client& client = clients_.grow_to(event.client);
    Actor& actor = timeline_.actor(event.client);
    Stretches& stretches = actors_[timeline_.actor_of[event.client]];
    const bool begins = event.kind == EventKind::ClientFault && phase_of(event) == Phase::Fault;
    if (event.kind == EventKind::ClientFault && event.op < Op::Pause) {
      stretches.outage.set(client.cut_off, begins, actor.outages, record);
    } else {
      stretches.pause.set(client.stopped, begins, actor.pauses, record);
    }
  }

  void follow_server(const Event& event, std::uint32_t record) {
    Server& server = servers_[event.server.index];
    server.outage.set(server.down, event.kind == EventKind::ServingStopped,
                      timeline_.servers[event.server.index].outages, record);
  }

  Track* track_for_symbol(const Event& event) {
    using enum EventKind;
    const Role role = role_of(event);
    if (role == Role::ClientNote) return &timeline_.actor(event.client).notes;
    if (role == Role::ServerNote) return &timeline_.servers[event.server.index].notes;
    switch (event.kind) {
      case WatcherStored:
      case WatcherRemoved:
        return &timeline_.actor(event.client).symbols;
      case WatchAdded:
      case WatchRemoved:
      case NodeChanged:
        return &timeline_.servers[event.server.index].symbols;
      case Pinged:
        return &timeline_.actor(event.client).pings;
      case ConnectionLost:
        return event.connection ? nullptr : &timeline_.actor(event.client).pings;
      default:
        return nullptr;
    }
  }

  Timeline& timeline_;
  IdVector<HandleId, Handle> handles_;
  IdVector<ClientId, Client> clients_;
  std::vector<Stretches> actors_;
  std::vector<Server> servers_;
};

}  // namespace

void collect_marks(Timeline& timeline) {
  Marks marks{timeline};
  for (std::uint32_t record = 0; record < timeline.records.size(); ++record) marks.take(record);
}

}  // namespace zksim
