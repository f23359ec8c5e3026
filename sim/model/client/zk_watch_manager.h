#pragma once

#include <cstdint>
#include <vector>

#include "sim/base/small_map.h"
#include "sim/base/small_set.h"
#include "sim/model/ids.h"
#include "sim/model/vocabulary.h"

namespace zksim {

class Pool;

struct ClientWatch {
  PathId path;
  WatcherId watcher;
  Table table{};
  friend bool operator==(const ClientWatch&, const ClientWatch&) = default;
};

struct WatcherInTable {
  WatcherId watcher;
  Table table{};
  friend auto operator<=>(const WatcherInTable&, const WatcherInTable&) = default;
};

/// A handle's five tables of path to watchers (R6).
class ZKWatchManager {
 public:
  /// False if it was there already.
  bool add(const ClientWatch& watch);
  /// The tables must contain it.
  void remove(const ClientWatch& watch);
  [[nodiscard]] bool contains(const ClientWatch& watch) const;

  /// Appends the entries at `path` in any of `tables`, by watcher.
  template <class List>
  void collect(PathId path, Tables tables, List& found) const {
    const Row* row = rows_.find(path);
    if (row == nullptr) return;
    row->for_each([&](const WatcherInTable& entry) {
      if (tables.has(entry.table)) found.push_back({path, entry.watcher, entry.table});
    });
  }
  /// Every entry, by table, then path text, then watcher.
  [[nodiscard]] std::vector<ClientWatch> all(const Pool& pool) const;
  [[nodiscard]] bool has_recursive() const { return recursive_ > 0; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  using Row = SmallSet<WatcherInTable>;

  SmallMap<PathId, Row> rows_;
  std::uint32_t size_ = 0;       // always the number of entries
  std::uint32_t recursive_ = 0;  // of those in the table PersistentRecursive
};

inline constexpr Tables kAllTables =
    Tables::of(Table::Data, Table::Exist, Table::Child, Table::Persistent, Table::PersistentRecursive);

}  // namespace zksim
