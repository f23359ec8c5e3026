#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sim/base/small_map.h"
#include "sim/base/small_set.h"
#include "sim/check/guarantees/findings.h"
#include "sim/check/guarantees/replicas.h"
#include "sim/model/world.h"

namespace zksim {

/// A watcher in one of a client's tables.
struct HeldWatch {
  WatcherId watcher;
  Table table{};
  mutable bool excused = false;      // a known gap keeps it from hearing on this connection (V1, V4, M8)
  mutable Zxid since = Zxid::Start;  // it has missed nothing up to here

  friend bool operator==(HeldWatch a, HeldWatch b) { return a.watcher == b.watcher && a.table == b.table; }
  friend bool operator<(HeldWatch a, HeldWatch b) {
    return std::pair{a.watcher, a.table} < std::pair{b.watcher, b.table};
  }
};

using HeldWatches = SmallSet<HeldWatch>;

/// Keeps each handle's five tables by itself, to see that events go to just the watchers that hold an entry
/// (G2, G3, G10), in time (G5), and that none is left waiting for a change that has happened (G6).
class WatchChecks {
 public:
  WatchChecks(Findings& findings, const ReplicaChecks& replicas) : findings_{findings}, replicas_{replicas} {}

  void make_room(const World& world) { books_.fit(world.handles); }

  void connected(const Event& event);
  void connection_lost(const Event& event);
  void reply_received(const Event& event);
  void watcher_stored(const Event& event);
  void watcher_removed(const Event& event);
  void notification_received(const Event& event, Zxid change);
  void event_queued(const Event& event);
  void callback_queued(const Event& event);

  /// G6, when all has settled. It takes about `size()` steps.
  void audit(const World& world);
  [[nodiscard]] std::size_t size() const { return books_.size() + entries_; }

 private:
  using Row = HeldWatches;
  struct Book {
    PathMap<Row> rows;
    ClientId client;
    ServerId server;
    ConnectionId connection;      // none unless connected
    Zxid replied = Zxid::Start;   // the latest reply's
    Zxid shown = Zxid::None;      // the same, but on this connection and SetWatches aside
    Zxid unqueued = Zxid::None;   // of a notification that has arrived and is not yet queued
    Zxid resumed = Zxid::None;    // of the latest answer to a SetWatches
    std::uint32_t recursive = 0;  // entries
    bool batched = false;         // its SetWatches may have several batches (L7)
    bool catching_up = false;     // one of them has been answered, and nothing else yet
  };

  /// The latest event that a watcher should hear, and that it was called for.
  struct Turns {
    std::uint64_t picked = 0;
    std::uint64_t called = 0;
  };

  void take_recursive(Book& book, PathId path);
  void pick(WatcherId watcher);
  void take(Book& book, PathId path, Tables tables);
  void pick_for_node(Book& book, const Event& event);
  void pick_for_state(Book& book, KeeperState state, ClientId client);
  void pick_for_removal(HandleId handle, EventType type);
  void remove(HandleId handle, PathId path, HeldWatch watch);
  void audit_entry(const Book& book, PathId path, const HeldWatch& held, const World& world);
  [[nodiscard]] bool is_up_to_date(const Book& book, PathId path, const HeldWatch& held) const;

  Findings& findings_;
  const ReplicaChecks& replicas_;
  IdVector<HandleId, Book> books_;
  std::size_t entries_ = 0;
  std::vector<std::pair<HandleId, HeldWatch>> removed_;  // by a call, and not yet told so
  std::uint64_t events_queued_ = 1;                      // so that no watcher starts as picked
  std::int64_t picked_ = 0;                              // watchers, for the latest of them
  IdVector<WatcherId, Turns> turns_;
};

}  // namespace zksim
