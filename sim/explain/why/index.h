#pragma once

#include <tsl/robin_map.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "sim/explain/causal/causal_graph.h"
#include "sim/play/history.h"

namespace zksim {

/// In place of a record: it has not happened. Later than any record, so that it compares well.
inline constexpr std::size_t kNotYet = SIZE_MAX;

[[nodiscard]] inline bool is_among(EventKind kind, std::initializer_list<EventKind> kinds) {
  return std::ranges::find(kinds, kind) != kinds.end();
}

/// The life of a watch, a connection or a read, as places in the records.
struct Stint {
  std::size_t from = 0;    // when it began at the server
  std::size_t record = 0;  // the record that says what it is
  std::size_t until = kNotYet;
};

/// One of the lists that are kept for each client and server path.
struct Shelf {
  std::uint8_t number = 0;

  /// WatcherStored to the WatcherRemoved of the last watcher, in one of the client's tables.
  static constexpr Shelf held(Table table) { return {static_cast<std::uint8_t>(table)}; }
  /// WatchAdded to whatever took that mode away.
  static constexpr Shelf entry(Manager manager, WatcherMode mode) {
    return {static_cast<std::uint8_t>(5 + 3 * static_cast<int>(manager) + static_cast<int>(mode))};
  }
  /// What SetWatches did with a one-shot watch: NotificationSent or WatchAdded.
  static constexpr Shelf catch_up(Manager manager) {
    return {static_cast<std::uint8_t>(11 + static_cast<int>(manager))};
  }
  /// WatcherNotStored.
  static constexpr Shelf failed(Manager manager) {
    return {static_cast<std::uint8_t>(13 + static_cast<int>(manager))};
  }
  /// CallMade, of a read without a watcher.
  static constexpr Shelf plain_read() { return {15}; }
};

/// A run's records, sorted for the questions that `why` asks. Each look-up is a search, never a scan of the
/// run.
class WhyIndex {
 public:
  struct ClientLife {
    std::vector<Stint> attachments;  // SessionAttached to ConnectionClosed
    std::vector<std::size_t> link_faults;
    std::vector<std::size_t> process_faults;
  };
  struct HandleLife {
    std::size_t ended = kNotYet;
    std::size_t expired = kNotYet;
    std::vector<Stint> callbacks;  // CallbackStarted to CallbackEnded
  };

  explicit WhyIndex(const History& source);

  [[nodiscard]] const Record& record(std::size_t place) const { return history.records()[place]; }
  [[nodiscard]] const Event& operator[](std::size_t place) const { return record(place).event; }
  [[nodiscard]] std::size_t end_of_action(std::size_t place) const;

  [[nodiscard]] std::span<const Stint> stints(ClientId client, PathId path, Shelf shelf) const;
  /// Every NotificationSent to the client for a ChangeOrdered.
  [[nodiscard]] std::span<const std::size_t> notifications(std::size_t write, ClientId client) const;
  /// The NodeChanged of a ChangeOrdered on a server, or the ServingStarted with which it came.
  [[nodiscard]] std::size_t applied(std::size_t write, ServerId server) const;
  /// The nearest record of a kind among those that set this one off, itself included.
  [[nodiscard]] std::size_t cause(std::size_t place, std::initializer_list<EventKind> kinds) const;
  /// The first record of a kind that this one set off directly.
  [[nodiscard]] std::size_t effect(std::size_t place, std::initializer_list<EventKind> kinds) const;

  const History& history;
  WatchLifetimes watches;
  CausalGraph graph;
  std::vector<std::size_t> writes;
  IdVector<ClientId, ClientLife> clients;
  IdVector<HandleId, HandleLife> handles;
  IdVector<ConnectionId, std::size_t> hung_up;         // by the client
  IdVector<ServerId, std::vector<std::size_t>> lags;   // ServerFault
  IdVector<PathId, std::vector<std::size_t>> changes;  // ChangeOrdered

 private:
  void add(std::size_t place);
  void add_life(std::size_t place);
  void add_watch(const WatchLifetime& watch);
  void add_failure(std::size_t place);
  std::vector<Stint>& shelf_for(const Event& event, Shelf shelf, bool client_path);

  IdVector<ServerId, std::vector<std::size_t>> joins_;  // ServingStarted
  IdVector<ConnectionId, std::size_t> attachment_;      // its place in ClientLife, from 1
  std::size_t applying_ = 0;                            // the ChangeOrdered of the latest NodeChanged
  tsl::robin_map<std::uint64_t, std::vector<Stint>, Spread> shelves_;
  tsl::robin_map<std::uint64_t, std::vector<std::size_t>, Spread> notifications_;
};

/// The last of them that began by `place`, or null.
[[nodiscard]] const Stint* latest(std::span<const Stint> stints, std::size_t place);
/// The last of the records up to `place`, or kNotYet.
[[nodiscard]] std::size_t latest(std::span<const std::size_t> records, std::size_t place);
/// Those that began after `place`.
[[nodiscard]] std::span<const Stint> after(std::span<const Stint> stints, std::size_t place);

}  // namespace zksim
