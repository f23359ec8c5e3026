#include <tsl/robin_map.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "sim/base/fifo.h"
#include "sim/explain/captions/caption.h"
#include "sim/explain/chart/timeline.h"
#include "sim/explain/watch_lifetimes.h"

// Turns a run's records into the marks on each lane's tracks.
namespace zksim {
namespace {

/// The arrows that have not yet arrived, as indexes into one track.
class InFlight {
 public:
  void add(Track& track, std::uint32_t record, Phase phase) {
    marks_.push_back(static_cast<std::uint32_t>(track.size()));
    track.push_back({.first = record, .phase = phase});
  }

  /// Ends the oldest arrow that matches the record, and gives its index.
  std::optional<std::uint32_t> end(Track& track, std::uint32_t record, const Timeline& timeline) {
    const Event& event = timeline.event(record);
    const auto head = marks_.begin() + static_cast<std::ptrdiff_t>(head_);
    const auto found = std::find_if(head, marks_.end(), [&](std::uint32_t mark) {
      const Event& sent = timeline.event(track[mark].first);
      return sent.type == event.type && (sent.type != EventType::None || sent.xid == event.xid);
    });
    if (found == marks_.end()) return std::nullopt;
    std::rotate(head, found, found + 1);
    ++head_;
    track[*head].last = record;
    track[*head].lost = event.kind == EventKind::MessageLost;
    return *head;
  }

 private:
  std::vector<std::uint32_t> marks_;
  std::uint32_t head_ = 0;
};

/// Pairs the sending of each packet or transaction with its arrival or loss.
class Arrows {
 public:
  explicit Arrows(Timeline& timeline) : timeline_{timeline} {}

  void take(std::uint32_t record) {
    const Event& event = timeline_.event(record);
    if (event.client && event.handle) follow_packets(event, record);
    if (timeline_.servers.size() > 1) follow_log(event, record);
  }

 private:
  struct BothWays {
    InFlight up;
    InFlight down;
  };
  struct HandlePackets {
    ConnectionId connection;
    std::optional<std::uint32_t> last_arrival;
  };

  void follow_packets(const Event& event, std::uint32_t record) {
    using enum EventKind;
    HandlePackets& handle = handles_.grow_to(event.handle);
    if (event.kind == ConnectSent) handle.connection = event.connection;
    const ConnectionId id = event.connection ? event.connection : handle.connection;
    if (!id) return;
    BothWays& connection = connections_.grow_to(id);
    Actor& actor = timeline_.actor(event.client);
    const Role role = role_of(event);
    const bool lost = event.kind == MessageLost;
    if (role == Role::Departure) connection.up.add(actor.sent, record, phase_of(event));
    if (reaches_server(event) || (lost && !event.is_to_client()))
      connection.up.end(actor.sent, record, timeline_);
    if (leaves_server(event)) connection.down.add(actor.received, record, phase_of(event));
    if (role == Role::Arrival || (lost && event.is_to_client()))
      handle.last_arrival = connection.down.end(actor.received, record, timeline_);
    if (event.kind == ConnectionClosed && event.reason == Reason::ReplyLost)
      actor.received.push_back({.first = record, .last = record, .lost = true});
    if (event.kind == WatcherStored && handle.last_arrival)
      actor.received[*handle.last_arrival].phase = Phase::Register;
  }

  static bool reaches_server(const Event& event) {
    return event.kind == EventKind::RequestReceived || event.kind == EventKind::SessionAttached ||
           event.kind == EventKind::ConnectRefused;
  }

  static bool leaves_server(const Event& event) {
    if (event.kind == EventKind::ConnectRefused) return event.reason == Reason::ToldExpired;
    return event.kind == EventKind::ReplySent || event.kind == EventKind::NotificationSent ||
           event.kind == EventKind::SessionAttached;
  }

  void follow_log(const Event& event, std::uint32_t record) {
    const auto zxid = static_cast<std::size_t>(event.zxid);
    if (event.kind == EventKind::RequestReceived && is_write(event.op)) writes_[write_key(event)] = record;
    if (event.kind == EventKind::TxnOrdered) {
      ordered_.resize(std::max(ordered_.size(), zxid + 1));
      ordered_[zxid] = record;
      if (const auto write = writes_.extract(write_key(event))) join(write.mapped(), record);
    }
    if (event.kind == EventKind::TxnApplied && zxid < ordered_.size()) join(ordered_[zxid], record);
  }

  static std::uint64_t write_key(const Event& event) {
    return pair_key(event.connection, Id<void>::at(static_cast<std::uint32_t>(event.xid)));
  }

  void join(std::uint32_t first, std::uint32_t last) {
    const ServerId to = timeline_.event(last).server;
    if (timeline_.event(first).server != to)
      timeline_.servers[to.index].received.push_back({.first = first, .last = last});
  }

  Timeline& timeline_;
  IdVector<ConnectionId, BothWays> connections_;
  IdVector<HandleId, HandlePackets> handles_;
  std::unordered_map<std::uint64_t, std::uint32_t> writes_;  // received, and not yet ordered
  std::vector<std::uint32_t> ordered_;                       // by zxid
};

/// Cuts a lane's bar wherever the set of watched paths changes.
class WatchBar {
 public:
  explicit WatchBar(Track& track) : track_{&track} {}

  void change(PathId path, int by, std::uint32_t record, const Timeline& timeline) {
    int& entries = entries_[path];
    const bool was_watched = entries > 0;
    entries += by;
    if (was_watched == (entries > 0)) return;
    if (was_watched) entries_.erase(path);
    path_xor_ ^= path.index;
    const double at = timeline.positions[record];
    if (!track_->empty()) track_->back().last = record;
    if (!track_->empty() && track_->back().from == at) track_->pop_back();
    const auto paths = static_cast<std::uint32_t>(entries_.size());
    track_->push_back({.from = at,
                       .first = record,
                       .count = paths,
                       .path = paths == 1 ? PathId{path_xor_} : path,
                       .phase = paths > 0 ? Phase::Register : Phase::Remove});
  }

 private:
  Track* track_;
  tsl::robin_map<PathId, int> entries_;
  std::uint32_t path_xor_ =
      0;  // the exclusive or of the watched paths, which is the path itself when only one is left
};

/// Shows along each lane how many paths are watched there.
class WatchBars {
 public:
  explicit WatchBars(Timeline& timeline) : timeline_{timeline} {
    for (Actor& actor : timeline.actors) actors_.emplace_back(actor.watching);
    for (LaneTracks& server : timeline.servers) servers_.emplace_back(server.watching);
  }

  void take(std::uint32_t record) {
    const Event& event = timeline_.event(record);
    if (event.kind == EventKind::WatcherStored && !event.was_there()) at_client(event, record, 1);
    if (event.kind == EventKind::WatcherRemoved) at_client(event, record, -1);
    if (event.kind == EventKind::HandleEnded) end_handle(event, record);
    if (event.kind == EventKind::WatchAdded || event.kind == EventKind::WatchRemoved)
      at_server(event, record);
  }

 private:
  struct Tables {
    std::vector<std::pair<PathId, int>> changes;
    bool ended = false;
  };

  void at_client(const Event& event, std::uint32_t record, int by) {
    Tables& tables = handles_.grow_to(event.handle);
    if (tables.ended) return;
    tables.changes.emplace_back(event.path, by);
    actors_[timeline_.actor_of[event.client]].change(event.path, by, record, timeline_);
  }

  /// A dead handle's tables are never cleared (X7), but nothing in them can fire.
  void end_handle(const Event& event, std::uint32_t record) {
    Tables& tables = handles_.grow_to(event.handle);
    WatchBar& bar = actors_[timeline_.actor_of[event.client]];
    for (; !tables.changes.empty(); tables.changes.pop_back()) {
      bar.change(tables.changes.back().first, -tables.changes.back().second, record, timeline_);
    }
    tables.ended = true;
  }

  void at_server(const Event& event, std::uint32_t record) {
    const bool had_entry = !watches_.modes_before(record).empty();
    if (had_entry == event.modes.empty())
      servers_[event.server.index].change(event.path, had_entry ? -1 : 1, record, timeline_);
  }

  Timeline& timeline_;
  WatchLifetimes watches_{timeline_.records, timeline_.program->pool()};
  std::vector<WatchBar> actors_;
  std::vector<WatchBar> servers_;
  IdVector<HandleId, Tables> handles_;
};

/// Callbacks, outages, pauses, notes and symbols.
class LaneMarks {
 public:
  explicit LaneMarks(Timeline& timeline) : timeline_{timeline} {}

  void take(std::uint32_t record) {
    const Event& event = timeline_.event(record);
    if (event.client && event.handle) follow_callbacks(event, record);
    if (event.kind == EventKind::ClientFault || event.kind == EventKind::HandleOpened)
      follow_client(event, record);
    if (event.kind == EventKind::ServingStopped || event.kind == EventKind::ServingStarted)
      set_down(timeline_.servers[event.server.index].outages, 0, event.kind == EventKind::ServingStopped,
               record);
    if (Track* track = track_for_symbol(event))
      track->push_back({.first = record, .last = record, .phase = phase_of(event)});
  }

 private:
  struct HandleCallbacks {
    Fifo<std::uint32_t> queued;  // the records that queued the callbacks to come
    std::optional<std::size_t> running;
  };

  void follow_callbacks(const Event& event, std::uint32_t record) {
    HandleCallbacks& handle = handles_.grow_to(event.handle);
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
    Actor& actor = timeline_.actor(event.client);
    const bool is_fault = event.kind == EventKind::ClientFault;
    set_down(is_fault && is_link_fault(event.op) ? actor.outages : actor.pauses, event.client.index,
             is_fault && phase_of(event) == Phase::Fault, record);
  }

  /// An outage or a pause lasts while any of the lane's members is down.
  void set_down(Track& track, std::uint32_t member, bool is_down, std::uint32_t record) {
    std::set<std::uint32_t>& down = down_[&track];
    if (is_down && down.empty()) track.push_back({.first = record, .phase = Phase::Fault});
    if (is_down) down.insert(member);
    if (!is_down && down.erase(member) > 0 && down.empty()) track.back().last = record;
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
  IdVector<HandleId, HandleCallbacks> handles_;
  std::map<const Track*, std::set<std::uint32_t>> down_;
};

}  // namespace

void collect_marks(Timeline& timeline) {
  Arrows arrows{timeline};
  WatchBars bars{timeline};
  LaneMarks others{timeline};
  for (std::uint32_t record = 0; record < timeline.records.size(); ++record) {
    arrows.take(record);
    bars.take(record);
    others.take(record);
  }
  // Only a server's lane says that nobody is watching.
  for (Actor& actor : timeline.actors)
    std::erase_if(actor.watching, [](const Mark& bar) { return bar.count == 0; });
}

}  // namespace zksim
