#include "sim/model/zk_watch_manager.h"

#include <algorithm>

#include "sim/model/pool.h"

namespace zksim {

bool ZKWatchManager::add(const ClientWatch& watch) {
  ClientWatchRow& row = rows_[watch.path];
  if (!row.first.watcher) {
    row.first = watch;
  } else {
    if (row.first == watch || std::binary_search(row.rest.begin(), row.rest.end(), watch)) return false;
    const ClientWatch later = std::max(row.first, watch);
    row.first = std::min(row.first, watch);
    ClientWatch* last = &row.rest.push(later);
    std::rotate(std::upper_bound(row.rest.begin(), last, later), last, row.rest.end());
  }
  ++size_;
  if (watch.table == Table::PersistentRecursive) ++recursive_;
  return true;
}

void ZKWatchManager::remove(const ClientWatch& watch) {
  const auto found = rows_.find(watch.path);
  ClientWatchRow& row = found.value();
  if (row.rest.empty()) {
    rows_.erase(found);
  } else if (row.first == watch) {
    row.first = row.rest.pop();
  } else {
    ClientWatch* gone = std::lower_bound(row.rest.begin(), row.rest.end(), watch);
    std::move_backward(row.rest.begin(), gone, gone + 1);
    row.rest.pop();
  }
  --size_;
  if (watch.table == Table::PersistentRecursive) --recursive_;
}

bool ZKWatchManager::contains(const ClientWatch& watch) const {
  const auto row = rows_.find(watch.path);
  return row != rows_.end() && (row->second.first == watch ||
                                std::binary_search(row->second.rest.begin(), row->second.rest.end(), watch));
}

std::vector<ClientWatch> ZKWatchManager::all(const Pool& pool) const {
  std::vector<PathId> paths;
  paths.reserve(rows_.size());
  for (const auto& [path, row] : rows_) paths.push_back(path);
  pool.sort(paths);
  std::vector<ClientWatch> watches;
  for (const PathId path : paths) collect(path, kAllTables, watches);
  std::stable_sort(watches.begin(), watches.end(),
                   [](const auto& a, const auto& b) { return a.table < b.table; });
  return watches;
}

}  // namespace zksim
