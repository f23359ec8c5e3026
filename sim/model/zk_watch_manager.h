#pragma once

#include <cstdint>
#include <vector>

#include "sim/model/fifo.h"
#include "sim/model/ids.h"
#include "sim/model/path_map.h"
#include "sim/model/vocabulary.h"

namespace zksim {

class Pool;

struct ClientWatch {
  PathId path;
  WatcherId watcher;
  Table table{};
  friend auto operator<=>(const ClientWatch&, const ClientWatch&) = default;
};

/// The entries at one path, sorted. Most paths have a single one, which needs no allocation.
struct ClientWatchRow {
  ClientWatch first;
  Fifo<ClientWatch> rest;  // an event takes them from the front
};

/// A handle's five tables of path to watchers (R6).
class ZKWatchManager {
 public:
  /// False if it was there already.
  bool add(const ClientWatch& watch);
  void remove(const ClientWatch& watch);
  [[nodiscard]] bool contains(const ClientWatch& watch) const;

  /// Appends the entries at `path` in any of `tables`, by watcher.
  template <class List>
  void collect(PathId path, Tables tables, List& found) const {
    const ClientWatchRow* row = rows_.find(path);
    if (row == nullptr) return;
    if (tables.has(row->first.table)) found.push_back(row->first);
    for (const ClientWatch& watch : row->rest) {
      if (tables.has(watch.table)) found.push_back(watch);
    }
  }
  /// Every entry, by table, then path text, then watcher.
  [[nodiscard]] std::vector<ClientWatch> all(const Pool& pool) const;
  [[nodiscard]] bool has_recursive() const { return recursive_ > 0; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  PathMap<ClientWatchRow> rows_;
  std::uint32_t size_ = 0;
  std::uint32_t recursive_ = 0;
};

inline constexpr Tables kAllTables =
    Tables::of(Table::Data, Table::Exist, Table::Child, Table::Persistent, Table::PersistentRecursive);

}  // namespace zksim
