#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <vector>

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

/// A handle's five tables of path to watchers (R6).
class ZKWatchManager {
 public:
  /// False if it was there already.
  bool add(const ClientWatch& watch);
  void remove(const ClientWatch& watch);

  /// Appends the entries at `path` in any of `tables`, by watcher.
  void collect(PathId path, Tables tables, std::vector<ClientWatch>& found) const;
  /// Every entry, by table, then path text, then watcher.
  [[nodiscard]] std::vector<ClientWatch> all(const Pool& pool) const;
  [[nodiscard]] bool has_recursive() const { return recursive_ > 0; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct Entry {
    WatcherId watcher;
    Table table{};
    friend auto operator<=>(const Entry&, const Entry&) = default;
  };
  /// Sorted. Most paths have one watcher, which needs no allocation.
  struct Row {
    Entry first;
    std::vector<Entry> rest;
  };

  tsl::robin_map<PathId, Row> rows_;
  std::uint32_t size_ = 0;
  std::uint32_t recursive_ = 0;
};

}  // namespace zksim
