#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <vector>

#include "sim/model/ids.h"
#include "sim/model/vocabulary.h"

namespace zksim {

class Pool;

struct ServerWatch {
  PathId path;
  ConnectionId connection;
  Modes modes;
};

/// One of a server's two managers (W1). Each entry is linked into a row of watchTable and a row of
/// watch2Paths, oldest first, so adding and removing take constant time from either side.
class WatchManager {
 public:
  /// Empty if the connection has no entry at the path.
  [[nodiscard]] Modes modes(PathId path, ConnectionId connection) const;
  /// Replaces the entry's modes; none removes it.
  void set(PathId path, ConnectionId connection, Modes modes);
  /// Replaces the modes with `change(old)`, and returns the old ones.
  template <class Change>
  Modes update(PathId path, ConnectionId connection, Change change) {
    const EntryId id = find(path, connection);
    const Modes old = id ? entries_[id].watch.modes : Modes{};
    const Modes modes = change(old);
    if (!id) {
      if (!modes.empty()) insert({path, connection, modes});
    } else if (modes.empty()) {
      erase(id);
    } else {
      entries_[id].watch.modes = modes;
    }
    if (old.has(WatcherMode::PersistentRecursive) != modes.has(WatcherMode::PersistentRecursive))
      count_recursive(path, modes.has(WatcherMode::PersistentRecursive));
    return old;
  }
  /// Takes an emptied row out of watch2Paths, where firing leaves it (W7).
  void forget(ConnectionId connection);

  /// The connections that an event on `path` goes to, each once (W3). `modes` is empty for one that only has
  /// a recursive entry at an ancestor.
  void collect(PathId path, EventType type, const Pool& pool, std::vector<ServerWatch>& found) const;

  [[nodiscard]] bool is_watched(PathId path) const {
    return watch_table_.has(path) && watch_table_[path].first;
  }
  [[nodiscard]] std::vector<ServerWatch> watch_table(PathId path) const;
  [[nodiscard]] std::vector<ServerWatch> watch2paths(ConnectionId connection) const;
  /// Visits a row of watch2Paths without copying it. `visit` must not change the manager.
  template <class Visit>
  void for_each_of(ConnectionId connection, Visit visit) const {
    if (!watch2paths_.has(connection)) return;
    for (EntryId id = watch2paths_[connection].first; id; id = entries_[id].by_connection.next)
      visit(entries_[id].watch);
  }
  /// The keys of watchTable, and of watch2Paths with its emptied rows, in the order of their ids.
  [[nodiscard]] std::vector<PathId> paths() const;
  [[nodiscard]] std::vector<ConnectionId> connections() const;
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  using EntryId = Id<struct EntryTag>;
  struct Links {
    EntryId previous;
    EntryId next;
  };
  struct Entry {
    ServerWatch watch;
    bool indexed = false;  // in index_
    Links by_path;
    Links by_connection;
  };
  struct Row {
    EntryId first;
    EntryId last;
  };
  struct PathRow : Row {
    std::uint32_t recursive = 0;  // how many of its entries are recursive
  };
  struct ConnectionRow : Row {
    bool listed = false;  // a key of watch2Paths, even if the row is empty (W7)
  };

  [[nodiscard]] EntryId find(PathId path, ConnectionId connection) const;
  [[nodiscard]] EntryId find_indexed(PathId path, ConnectionId connection) const;
  void index(EntryId id, bool add);
  void count_recursive(PathId path, bool added);
  void insert(ServerWatch watch);
  void erase(EntryId id);
  void link(Row& row, EntryId id, Links Entry::*side);
  void unlink(Row& row, EntryId id, Links Entry::*side);
  void append(const PathRow& row, std::vector<ServerWatch>& watches) const;

  IdVector<EntryId, Entry> entries_;
  EntryId free_;  // the first unused entry; by_path.next leads to the others
  IdVector<PathId, PathRow> watch_table_;
  IdVector<ConnectionId, ConnectionRow> watch2paths_;
  // An entry that starts a row stays first in it and is found there; only the others need hashing.
  tsl::robin_map<std::uint64_t, EntryId, Spread> index_;
  std::size_t size_ = 0;       // always the number of entries
  std::size_t recursive_ = 0;  // of those that are recursive
};

}  // namespace zksim
