#include <algorithm>
#include <unordered_map>

#include "sim/explain/captions/caption.h"
#include "sim/explain/chart/timeline.h"

namespace zksim {
namespace {

/// Arrows on their way, as places in one track.
class InFlight {
 public:
  void add(Track& track, std::uint32_t record, Phase phase) {
    marks_.push_back(static_cast<std::uint32_t>(track.size()));
    track.push_back({.first = record, .phase = phase});
  }

  /// Ends the oldest arrow that the record can be about, and gives its place.
  std::optional<std::uint32_t> end(Track& track, std::uint32_t record, const Timeline& timeline) {
    const Event& event = timeline.event(record);
    const auto head = marks_.begin() + head_;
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

class Arrows {
 public:
  explicit Arrows(Timeline& timeline) : timeline_{timeline} {}

  void take(std::uint32_t record) {
    const Event& event = timeline_.event(record);
    if (event.client && event.handle) follow_packets(event, record);
    if (timeline_.servers.size() > 1) follow_log(event, record);
  }

 private:
  struct Connection {
    InFlight up;
    InFlight down;
  };
  struct Handle {
    ConnectionId connection;
    std::optional<std::uint32_t> last_arrival;
  };

  void follow_packets(const Event& event, std::uint32_t record) {
    using enum EventKind;
    Handle& handle = handles_.grow_to(event.handle);
    if (event.kind == ConnectSent) handle.connection = event.connection;
    const ConnectionId id = event.connection ? event.connection : handle.connection;
    if (!id) return;
    Connection& connection = connections_.grow_to(id);
    Actor& actor = timeline_.actor(event.client);
    const Role role = role_of(event);
    const bool lost = event.kind == MessageLost;
    if (role == Role::Departure) connection.up.add(actor.sent, record, phase_of(event));
    if (reaches_server(event) || (lost && !event.repeat)) connection.up.end(actor.sent, record, timeline_);
    if (leaves_server(event)) connection.down.add(actor.received, record, phase_of(event));
    if (role == Role::Arrival || (lost && event.repeat))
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
  IdVector<ConnectionId, Connection> connections_;
  IdVector<HandleId, Handle> handles_;
  std::unordered_map<std::uint64_t, std::uint32_t> writes_;  // received, and not yet ordered
  std::vector<std::uint32_t> ordered_;                       // by zxid
};

}  // namespace

void collect_arrows(Timeline& timeline) {
  Arrows arrows{timeline};
  for (std::uint32_t record = 0; record < timeline.records.size(); ++record) arrows.take(record);
}

}  // namespace zksim
